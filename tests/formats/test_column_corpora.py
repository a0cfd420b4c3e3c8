"""Props, CoNLL-2005 and CoNLL-2012 columns, and the EWT that is built from them."""

import random
import re
from collections import Counter

import pytest

from srltk.formats.records import check_record, words_of
from srltk.formats.registry import WRITERS, read_corpus
from srltk.runtime.errors import InputError
from srltk.syntax.tree import escape
from support.commands import srltk

TREE = "(S (NP (NNP Ann)) (VP (VBD gave) (NP (PRP it)) (PRT (RP up))))"
GIVE = {
    "token": 1,
    "lemma": "give",
    "kind": "verb",
    "gold": [{"role": "A0", "spans": [[0, 1]]}, {"role": "A1", "spans": [[2, 3]]}],
    "gold_predicate_spans": [[1, 2], [3, 4]],
}
ONTONOTES = """#begin document (bc/x/00/doc); part 000
bc/x/00/doc 0 0 Ann  NNP (TOP(S(NP*) -    -  - Ann (PERSON) (ARG0*) (0)
bc/x/00/doc 0 1 gave VBD (VP*        give 07 2 Ann *        (V*)    -
bc/x/00/doc 0 2 it   PRP (NP*)       it   -  1 Ann *        (ARG1*) (1)
bc/x/00/doc 0 3 up   RP  (PRT*))))   -    -  - Ann *        (C-V*)  -

#end document
"""
RELEASE = """google/ewt/x/00/doc.xml 4 0 Ann  NNP (TOP(S(NP*) -    -          (ARG0*)
google/ewt/x/00/doc.xml 4 1 gave VBD (VP*        give give_up.07 (V*)
google/ewt/x/00/doc.xml 4 2 it   PRP (NP*)       -    -          (ARG1*)
google/ewt/x/00/doc.xml 4 3 up   RP  (PRT*))))   -    -          (C-V*)
"""
LAYERS = {
    "words": "Ann\ngave\nit\nup\n",
    "chunks": "NNP (NP*) (S*\nVBD (VP*) *\nPRP (NP*) *\nRP (PRT*) *)\n",
    "synt": "NNP (S1(S(NP*)\nVBD (VP*\nPRP (NP*)\nRP (PRT*))))\n",
    "ne": "(PER*)\n*\n*\n*\n",
    "senses": "-\n07\n-\n-\n",
    "targets": "-\ngive\n-\n-\n",
    "props": "- (A0*)\ngive (V*)\n- (A1*)\n- (C-V*)\n",
}


@pytest.fixture
def read(tmp_path):
    def read(name, *texts, **options):
        paths = [tmp_path / f"doc.{number}" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return list(read_corpus(name, paths, **options))

    return read


def written(name, records):
    return b"".join(WRITERS[name](records)).decode()


def paste(*texts):
    return "".join("\t".join(row) + "\n" for row in zip(*map(str.splitlines, texts), strict=True))


def test_ontonotes_layout_numbers_sentences_through_the_parts(read):
    first, second = read("conll2012", ONTONOTES + ONTONOTES.replace("doc 0", "doc 1"))
    assert first == {
        "id": "doc:0",
        "tree": TREE,
        "predicates": [GIVE | {"gold_roleset": "give.07"}],
    }
    assert second["id"] == "doc:1"


def test_ontonotes_part_may_be_minus_one_and_a_document_may_come_twice(read):
    (expected,) = read("conll2012", ONTONOTES)
    both = read("conll2012", ONTONOTES.replace("doc 0", "doc -1"), ONTONOTES)
    assert both == [expected, expected | {"id": "doc~2:0"}]


@pytest.mark.parametrize("filled", [ONTONOTES, RELEASE])
def test_skeletons_convert_to_props_and_give_way_to_filled_files(tmp_path, filled):
    command = "convert", "--from", "conll2012", "--to", "props", tmp_path
    (tmp_path / "doc.gold_skel").write_text(re.sub(r"(?<=\d \d )\w+", "[WORD]", filled))
    assert srltk(*command).split() == LAYERS["props"].split()
    (tmp_path / "doc.gold_conll").write_text(filled)
    assert srltk(*command).split() == LAYERS["props"].split()


def test_props_may_hold_tags(read):
    assert read("props", "- B-ARG0\ngive B-V\n- B-ARG1\n- B-C-V")[0]["predicates"] == [GIVE]


def test_release_layout_keeps_the_particle_out_of_the_lemma(read):
    predicate = GIVE | {"gold_roleset": "give_up.07"}
    assert read("conll2012", RELEASE) == [{"id": "doc:4", "tree": TREE, "predicates": [predicate]}]


@pytest.mark.parametrize(
    ("layers", "predicate"),
    [
        ("words synt props", GIVE),
        ("words chunks synt ne props", GIVE),
        ("words ne synt senses props", GIVE | {"gold_roleset": "give.07"}),
        ("words synt targets", {"token": 1, "lemma": "give", "kind": "verb"}),
        ("words synt ne", None),
    ],
)
def test_conll2005_layers_pasted_or_apart(read, layers, predicate):
    texts = [LAYERS[layer] for layer in layers.split()]
    expected = {"id": "doc:0", "tree": TREE} | ({"predicates": [predicate]} if predicate else {})
    assert read("conll2005", *texts) == read("conll2005", paste(*texts)) == [expected]
    assert read("conll2005", paste(*texts), paste(*texts)) == [
        expected,
        expected | {"id": "doc~2:0"},
    ]


@pytest.mark.parametrize(
    ("name", "texts", "message"),
    [
        ("props", ["- (A0(A2*)\ngo (V*)"], r"doc.0:1: column 2: the span '\(A0' is never closed"),
        ("props", ["- * *\ngo (V*) *"], "1 predicate.* but 2 column"),
        ("props", ["- *\ngo\n- *"], "doc.0:2: 1 columns"),
        ("props", [TREE], "--from brackets"),
        ("props", ["One\nword\non\neach\nline"], "has no '-'"),
        ("conll2005", [RELEASE], "--from conll2012"),
        ("conll2005", ['{"id": "a", "tree": "(A b)"}'], "--from jsonl"),
        ("conll2005", [LAYERS["words"], LAYERS["props"]], "tags and a full parse"),
        ("conll2005", [LAYERS[name] for name in ("props", "synt", "words")], "expected words"),
        ("conll2005", [LAYERS["words"] + "more", LAYERS["synt"]], "4 rows here and 5 at"),
        ("conll2005", [LAYERS["words"] + "\nmore", LAYERS["synt"]], "doc.0:6: layer 2 has ended"),
        ("conll2012", [LAYERS["props"]], "expected document, part"),
        ("conll2012", [RELEASE.replace("))))", ")))")], "column 6: the tree lacks 1 closing"),
        ("conll2012", [RELEASE.replace("(NP*)  ", "(NP**) ")], "one '.' in its parse bit"),
        ("conll2012", ["d 0 0 [WORD] NN (TOP*) - -"], "--from ewt"),
    ],
)
def test_refusals(read, name, texts, message):
    with pytest.raises(InputError, match=message):
        read(name, *texts)


def test_props_take_trees_in_order(read, tmp_path):
    trees, props = tmp_path / "t.mrg", LAYERS["props"] + "\n"
    trees.write_text(f"{TREE}\n(())\n")
    for option in ("treebank", "parses"):
        parsed, failed = read("props", props * 2, **{option: trees})
        assert parsed == {"id": "t:0", "tree": TREE, "predicates": [GIVE]}
        assert (words_of(failed), failed["predicates"]) == (["_"] * 4, [GIVE])
    for text, message in [(props, "t:1 on have no"), (props * 3, "more sent"), ("-", "1 rows")]:
        with pytest.raises(InputError, match=message):
            read("props", text, treebank=trees)


def test_columns_count_what_they_cannot_hold(capsys):
    gold = [("A0", [[1, 2]]), ("A1", [[3, 4]]), ("A2", [[2, 4]]), ("Support", [[2, 3]])]
    predicate = {"token": 1, "gold": [{"role": role, "spans": spans} for role, spans in gold]}
    text = written("props", [{"tree": TREE, "predicates": [predicate]}] * 2)
    assert text == "-     *\ngave  (V*)\n-     (A2*\n-     *)\n\n" * 2
    assert capsys.readouterr().err == (
        "srltk: left out 6 argument(s) that columns cannot hold: "
        "2 on the predicate itself and 4 overlapping another\n"
    )


def test_a_piece_is_never_written_where_it_would_join_another_argument():
    gold = [{"role": "A1", "spans": [[0, 1], [3, 4]]}, {"role": "A1", "spans": [[2, 3]]}]
    text = written("props", [{"tree": TREE, "predicates": [{"token": 1, "gold": gold}]}])
    assert text.split()[1::2] == ["(A1*)", "(V*)", "*", "(C-A1*)"]


WORDS = ["(", ":)", "|BT|", "#", "#begin", "*", "(V*)", "-", "New York", "1\xa01/2", "日本語", "é"]
WORDS += ["-U+0020-", "-U+0020 x", "-LRB-", "1\\/2", "a\u2028b", "a\tb", "0", "[WORD]x"]


def random_record(rng, number):
    words = rng.choices(WORDS, k=rng.randint(1, 9))
    nodes = [f"(VB {escape(word).replace(chr(9), ' ')})" for word in words]
    while len(nodes) > 1:
        at = rng.randrange(len(nodes))
        nodes[at : at + 2] = [f"(NP {' '.join(nodes[at : at + 2])})"]
    predicates = []
    for token in sorted(rng.sample(range(len(words)), rng.randint(0, min(3, len(words))))):
        spans = {}
        for other in range(len(words)):
            if other != token and rng.random() < 0.6:
                role = rng.choice(["A0", "AA", "R-A0", "AM-TMP", "Support"])
                spans.setdefault(role, []).append([other, other + 1])
        gold = [{"role": role, "spans": pieces} for role, pieces in spans.items()]
        predicates.append({"token": token, "lemma": words[token], "kind": "verb", "gold": gold})
    record = {"id": f"doc:{number}", "tree": nodes[0], "predicates": predicates}
    return record if words_of(record) == words else record | {"words": words}


@pytest.mark.parametrize("name", ["conll2005", "conll2012", "props"])
def test_any_words_and_arguments_survive_a_round_trip(read, name):
    rng = random.Random(0)
    records = [random_record(rng, number) for number in range(300)]
    again = read(name, written(name, records))
    assert [r["predicates"] for r in again] == [r["predicates"] for r in records]
    assert name == "props" or again == records


@pytest.mark.parametrize("name", ["conll2005", "conll2012"])
def test_a_failed_parse_keeps_its_place(read, name):
    records = [
        {"id": f"doc:{n}", "tree": t, "predicates": []} for n, t in enumerate(["(())", TREE])
    ]
    assert read(name, written(name, records)) == records


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("conll2012", ONTONOTES),
        ("conll2012", RELEASE),
        ("conll2005", paste(*(LAYERS[layer] for layer in ("words", "synt", "senses", "props")))),
        ("props", LAYERS["props"]),
    ],
)
def test_damaged_columns_give_valid_records_or_a_message(read, name, text):
    rng = random.Random(1)
    outcomes = Counter()
    for _ in range(400):
        at = rng.randrange(len(text))
        insert = rng.choice(["", " ", "\n", "\n\n", "(", ")", "*", "-", ".", "-NONE- "])
        try:
            records = read(name, text[:at] + insert + text[at + rng.choice([0, 1, 5, 40]) :])
        except InputError:
            outcomes["refused"] += 1
            continue
        outcomes["read"] += 1
        for record in records:
            check_record(record)
    assert min(outcomes["read"], outcomes["refused"]) > 10


def test_ewt_drops_what_does_not_align(tmp_path, capsys):
    def write(path, text):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)

    def conllu(*tags):
        rows = [f"{n}\tw {n}\t_\t_\t{tag}\t_\n" for n, tag in enumerate(tags, 1)]
        return "# text\n1-2\tw\t_\t_\t_\t_\n" + "".join(rows) + "\n"

    skeleton = "\n".join(RELEASE.replace(".xml 4", f".xml {number}") for number in range(3))
    good, retagged = conllu("NNP", "VBD", "PRP", "RP"), conllu("NN", "VBD", "DT", "RB")
    shifted, half = conllu("VBD", "PRP", "RP", "."), conllu("NNP", "VBD")
    write("roles/docs/ewt.dev.txt", "x/00/a.xml.conllu\nx/00/b.xml\n\nx/00/absent.xml\n")
    for name, text in {"a": good + shifted + retagged, "b": good + half + half + good}.items():
        write(f"roles/data/{name}.xml.gold_skel", skeleton.replace("doc.", f"{name}."))
        write(f"words/{name}.xml.conllu", text)
    records = list(read_corpus("ewt", [tmp_path / "words", tmp_path / "roles"], split="dev"))
    assert [record["id"] for record in records] == ["a:0", "a:2", "b:0", "b:2"]
    assert words_of(records[1]) == ["w 1", "w 2", "w 3", "w 4"]
    notes = capsys.readouterr().err
    assert "passed over 1 listed" in notes and "dropped 2 sentence" in notes
    with pytest.raises(InputError, match="takes two folders"):
        list(read_corpus("ewt", [tmp_path / "roles"], split="dev"))


@pytest.fixture(scope="module")
def ewt(shared):
    return {
        split: list(read_corpus("conll2012", [shared / f"corpora/ewt/{split}.conll.gz"]))
        for split in ("train", "dev", "test")
    }


@pytest.mark.parametrize(
    ("split", "counts", "kinds"),
    [
        # One of the training arguments is a C- piece with nothing to continue.
        ("train", (12_542, 204_550, 382_045, 80_698 + 1), (31_180, 7075, 2226, 1)),
        ("dev", (1974, 24_969, 46_548, 9496), (3807, 855, 315, 0)),
        ("test", (2062, 25_009, 46_302, 9258), (3655, 835, 309, 0)),
    ],
)
def test_ewt_counts(ewt, split, counts, kinds):
    records = ewt[split]
    predicates = [predicate for record in records for predicate in record["predicates"]]
    found = Counter(predicate["kind"] for predicate in predicates)
    assert tuple(found[kind] for kind in ("verb", "noun", "adjective", "other")) == kinds
    assert counts == (
        len(records),
        sum(len(words_of(record)) for record in records),
        sum(record["tree"].count("(") - record["tree"].startswith("(TOP ") for record in records),
        sum(len(predicate["gold"]) for predicate in predicates),
    )


def test_ewt_survives_a_round_trip(ewt, read):
    assert read("conll2012", written("conll2012", ewt["dev"])) == ewt["dev"]


def test_raw_ewt_gives_the_published_sentences(ewt, shared):
    folder = shared / "corpora/ewt/raw-sample"
    old, new = {}, {}
    for split, published in ewt.items():
        for version, found in [("r2.2", old), ("r2.16", new)]:
            paths = [folder / "propbank-release", folder / f"UD_English-EWT-{version}"]
            found |= {record["id"]: record for record in read_corpus("ewt", paths, split=split)}
        documents = {name.rpartition(":")[0] for name in old}
        expected = [r for r in published if r["id"].rpartition(":")[0] in documents]
        assert [old[record["id"]] for record in expected] == expected != []
    assert {name[-12:] for name in old.keys() - new.keys()} == {
        name[-12:]
        for name in [
            "209465:0",
            "275919:9",
            "enronsent26_02:28",
            "20111106144630AAadR8l_ans:4",
            "20111107035344AAdi9dS_ans:1",
            "ENG_20040220_231100:2",
        ]
    }
    changed = [name for name in new if words_of(new[name]) != words_of(old[name])]
    assert changed == ["20090205181308AAZghOH_ans:8"]  # "can t" became "ca nt"


def test_the_scorers_props_survive_a_round_trip(shared, read):
    text = (shared / "conll05-scorer/golden/02-mixed-errors/gold.props").read_text()
    again = written("props", read("props", text))
    assert [line.split() for line in again.strip().splitlines()] == [
        line.split() for line in text.strip().splitlines()
    ]
