"""The phrases that a verb heads: VP, S and SBAR, and those of questions and inversions."""

from srltk.text.chart import Chart, Phrase
from srltk.text.dependencies import AUXILIARIES, RUN_ON, SUBJECTS

_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_CLAUSES = frozenset({"S", "SQ", "SINV", "SBAR", "SBARQ"})


def clauses(chart: Chart, verb: int, left: list[int], right: list[int]) -> Phrase:
    """The verb's clause, beside any that run on before or after it."""
    start, end = 0, len(right)
    if RUN_ON in chart.labels:
        for at, other in enumerate(left):
            if chart.labels[other] in SUBJECTS | AUXILIARIES:
                break
            if chart.labels[other] == RUN_ON:
                start = at + 1
        end = next((at for at, other in enumerate(right) if chart.labels[other] == RUN_ON), end)
    clause = _clause(chart, verb, left[start:], right[:end])
    if start or end < len(right):
        clause = chart.node("S", [*chart.of(left[:start]), clause, *chart.of(right[end:])])
    return chart.node("PRN", [clause]) if chart.labels[verb] == "parataxis" else clause


def _clause(chart: Chart, verb: int, left: list[int], right: list[int]) -> Phrase:
    labels, label, node = chart.labels, chart.labels[verb], chart.node
    right, joined = _split_at_clause(chart, right)
    subjects = [at for at, other in enumerate(left) if labels[other] in SUBJECTS]
    cut = subjects[-1] + 1 if subjects else 0
    while cut < len(left) and labels[left[cut]] not in AUXILIARIES:
        cut += 1
    front, inner = left[:cut], left[cut:]
    category, body = _predicate(chart, verb, front, inner, right)
    first_tag = chart.tags[inner[0] if inner else verb]
    opener = _opener(chart, verb, front)
    parts = chart.of(front[opener:]) + body

    is_bare = category == "S" and not (subjects or opener or joined)
    if is_bare and (label == "conj" or (label == "acl" and first_tag != "TO")):
        return node("VP", parts) if front else body[0]
    if subjects and subjects[0] > opener and labels[left[subjects[0] - 1]] == "parataxis":
        at = subjects[0] - opener  # "Besides, they said, [it rained]"
        parts[at:] = [node("S", parts[at:])]
    clause = node(category, parts)
    if joined and not (opener and chart.phrases[joined[-1]].label.startswith("SBAR")):
        clause, joined = node("S", [clause, *chart.of(joined)]), []
    if opener:
        is_question = category == "SQ" or (chart.heads[verb] < 0 and _is_question(chart))
        openers = [_as_opener(chart, word) for word in front[:opener]]
        clause = node("SBARQ" if is_question else "SBAR", [*openers, clause])
    elif label == "relcl" or (label == "ccomp" and first_tag in _FINITE and _follows(chart, verb)):
        clause = node("SBAR", [clause])
    return node(clause.label, [clause, *chart.of(joined)]) if joined else clause


def _split_at_clause(chart: Chart, right: list[int]) -> tuple[list[int], list[int]]:
    """What belongs to this clause, and all from the first conjunct that is a clause itself."""
    for at, other in enumerate(right):
        if chart.labels[other] == "conj" and chart.phrases[other].label in _CLAUSES:
            at -= at > 0 and chart.labels[right[at - 1]] == "cc"
            return right[:at], right[at:]
    return right, []


def _predicate(
    chart: Chart, verb: int, front: list[int], inner: list[int], right: list[int]
) -> tuple[str, list[Phrase]]:
    """The clause's category, and its parts from the verb or its auxiliaries on."""
    inverted = "SQ" if _is_question(chart) else "SINV"
    before = {chart.labels[other] for other in front}
    late = [at for at, other in enumerate(right) if chart.labels[other] in SUBJECTS]
    if not late or before & SUBJECTS:
        return inverted if before & AUXILIARIES else "S", [_verb_phrase(chart, verb, inner, right)]
    if inverted == "SQ":
        return inverted, [*chart.of(inner), chart.leaves[verb], *chart.of(right)]
    phrase = _verb_phrase(chart, verb, inner, right[: late[0]])
    return inverted, [phrase, *chart.of(right[late[0] :])]


def _verb_phrase(chart: Chart, verb: int, inner: list[int], right: list[int]) -> Phrase:
    """A VP for the verb and one for each auxiliary. Conjuncts join the one of their form."""
    node, labels, tag = chart.node, chart.labels, chart.tags[verb]
    own, joined, shared = chart.conjuncts(right)
    level = verb
    if joined:
        form = _form(chart, chart.phrases[joined[-1]].start)
        chain = [verb, *(other for other in reversed(inner) if labels[other] in AUXILIARIES)]
        level = next((other for other in chain if _form(chart, other) == form), verb)
    parts = chart.of(own)
    if tag == "VBN" and own and labels[own[0]] == "oprd":  # "was called [S Max]"
        parts[0] = node("S", parts[:1])
    # A clause without a verb is headed by its complement: "made [it easy]".
    phrase = node({"JJ": "ADJP", "NN": "NP"}.get(tag[:2], "VP"), [chart.leaves[verb], *parts])
    waiting: list[Phrase] = []
    for other in [verb, *reversed(inner)]:
        if other != verb:
            waiting.insert(0, chart.phrases[other])
            if labels[other] in AUXILIARIES:
                phrase, waiting = node("VP", [*waiting, phrase]), []
        if joined and other == level:
            phrase = node("VP", [phrase, *chart.of(joined + shared)])
    return phrase


def _form(chart: Chart, word: int) -> str:
    """The form of the first verb from this word on."""
    tag = next((tag for tag in chart.tags[word:] if tag[:2] in ("VB", "MD", "TO")), "")
    return "finite" if tag in _FINITE else tag


def _opener(chart: Chart, verb: int, front: list[int]) -> int:
    """How many of the dependents before the verb stand outside its clause, in an SBAR."""
    for at in reversed(range(len(front))):
        if chart.labels[front[at]] == "mark" or front[at] in chart.wh:
            return at + 1
    return int(chart.labels[verb] == "relcl" and bool(front) and chart.words[front[0]] == "that")


def _as_opener(chart: Chart, word: int) -> Phrase:
    phrase = chart.phrases[word]
    if chart.labels[word] == "mark" or not (word in chart.wh or chart.words[word] == "that"):
        return phrase
    if phrase is chart.leaves[word]:
        return chart.node("WHADVP" if chart.tags[word] == "WRB" else "WHNP", [phrase])
    if phrase.label not in ("NP", "PP", "ADJP", "ADVP"):
        return phrase
    return phrase._replace(label=f"WH{phrase.label}", text=f"(WH{phrase.text[1:]}")


def _follows(chart: Chart, verb: int) -> bool:
    """Is it reported after its head, and not quoted? As in "said [it rained]"."""
    head = chart.heads[verb]
    return head < verb and "``" not in chart.tags[head:verb]


def _is_question(chart: Chart) -> bool:
    return chart.words[-1].startswith("?")
