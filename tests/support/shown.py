"""Records for the tests of `srltk show`."""

from support.commands import lines, srltk

TREE = "(S (NP (NNP Paul)) (VP (VBZ gives) (NP (DT a) (NN talk)) (NP (NN today))))"
DEEP = {"tree": "(X " * 2000 + "(NN a)" + ")" * 2000}


def argument(role, *spans, **fields):
    return {"role": role, "spans": [list(span) for span in spans], **fields}


A0, A1, A2 = argument("A0", (0, 1)), argument("A1", (2, 4)), argument("A2", (2, 4))
TIME = argument("AM-TMP", (4, 5))


def record(**fields):
    return {"id": "s:0", "tree": TREE, "predicates": [{"token": 1, "lemma": "give", **fields}]}


def flat(sentence, *predicates):
    """A record whose tree has the sentence's words directly under its root."""
    leaves = " ".join(f"(X {word})" for word in sentence.split())
    return {"tree": f"(S {leaves})", "predicates": list(predicates)}


def show(records, *options):
    return srltk("show", "-", *options, stdin=lines(records))


# The second sentence of a document. Its tree has the parser's spelling of quotes and brackets.
TEXT = "🎉 Zoë didn’t pick “the <b>\n  box” (mine) up, smiling."
WORDS = "🎉 Zoë did n’t pick “ the <b> box ” ( mine ) up , smiling ."
PARSED = "🎉 Zoë did n't pick `` the <b> box '' -LRB- mine -RRB- up , smiling ."


def _offsets(start):
    end = 0
    for word in WORDS.split():
        end = TEXT.index(word, end) + len(word)
        yield [start + end - len(word), start + end]


WRITTEN = flat(
    PARSED,
    {"token": 2, "lemma": "do", "auxiliary": True, "arguments": [argument("A0", (1, 2))]},
    {
        "token": 4,
        "lemma": "pick",
        "spans": [[4, 5], [13, 14]],
        "roleset": "pick_up.04",
        "sense": "lift",
        "confidence": 0.874,
        "arguments": [
            argument("A0", (1, 2), meaning="lifter", probability=0.98),
            argument("AM-NEG", (3, 4), meaning="negation", probability=0.99),
            argument("A1", (5, 13), meaning="thing lifted", probability=0.9),
        ],
    },
    {"token": 15, "lemma": "smile", "arguments": []},
) | {"text": TEXT, "start": 100, "offsets": list(_offsets(100))}
SKIPPED = {"text": "Beyond\nthe parser…", "start": 160, "skipped_because": "it is too long"}
