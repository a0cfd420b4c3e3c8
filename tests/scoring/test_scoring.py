"""eval-conll: parity with srl-eval.pl, records, and input that must not give a score."""

import gzip
import json
import random
import subprocess
import sys

import pytest
from click.testing import CliRunner

from srltk.cli.main import srltk as group
from srltk.formats.corpora.props_columns import join_pieces, read_blocks
from srltk.runtime.errors import InputError
from srltk.scoring.counts import Counts, count_arguments, score_records
from srltk.scoring.propositions import column_arguments, flat_arguments

TREE = "(S (NP (NNP Paul)) (VP (VBZ gives) (NP (DT a) (NN talk)) (NP (NN today))))"
PROPS = "-  (A0*)\ngive  (V*)\n-  (A1*\n-  *)\n-  *\n\n"
BIO = "- B-A0\ngives B-V\n- B-A1\n- I-A1\n- O\n\n"
GOLDEN = [
    "01-identical",
    "02-mixed-errors",
    "03-continuations",
    "04-references",
    "05-verb-spans",
    "06-predicate-mismatch",
    "07-no-argument-columns",
    "08-format-variants",
    "09-nested-spans",
]


def argument(role, *spans):
    return {"role": role, "spans": [list(span) for span in spans]}


A0, A1 = argument("A0", (0, 1)), argument("A1", (2, 4))


def record(**fields):
    return {"tree": TREE, "predicates": [{"token": 1, "lemma": "give", **fields}]}


def line(**fields):
    return json.dumps(record(**fields)) + "\n"


def column(cells):
    return "".join(f"{'-' if row else 'go'} {cell}\n" for row, cell in enumerate(cells.split(), 0))


def invoke(*arguments):
    return CliRunner().invoke(group, ["eval-conll", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def score(tmp_path, monkeypatch):
    """Run the command on files named a, b... that hold the given texts."""
    monkeypatch.chdir(tmp_path)

    def score(*texts, options=("--json",)):
        for name, text in zip("ab", texts, strict=False):
            (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return invoke(*"ab"[: len(texts)], *options)

    return score


def counts(result, row="overall"):
    data = json.loads(result.stdout)
    found = data.get(row) or data["roles"][row]
    return found["correct"], found["excess"], found["missed"]


@pytest.mark.parametrize("case", GOLDEN)
def test_reports_match_the_original(shared, case):
    folder = shared / "conll05-scorer" / "golden" / case
    files = folder / "gold.props", folder / "predicted.props"
    result = invoke(*files)
    assert result.stdout_bytes == (folder / "expected.txt").read_bytes()
    for option in "-latex", "-C":
        if (case, option) != ("07-no-argument-columns", "-C"):  # the original divides by zero
            expected = (folder / f"expected{option}.txt").read_bytes()
            assert invoke(option, *files).stdout_bytes == expected
    stderr = folder / "expected-stderr.txt"
    warnings = [text for text in result.stderr.splitlines() if not text.startswith("srltk:")]
    assert warnings == (stderr.read_text().splitlines() if stderr.exists() else [])


def test_sentences_of_unequal_length_are_refused(shared, run):
    folder = shared / "conll05-scorer" / "golden" / "10-length-mismatch"
    result = run("srltk", "eval-conll", folder / "gold.props", folder / "predicted.props", status=1)
    assert result.stdout == ""
    assert "tokens, but the gold one at" in result.stderr


def test_report_layout(score):
    answer = line(gold=[A0, A1], arguments=[A0, argument("A2", (2, 4)), argument("A2", (4, 5))])
    assert score(answer, options=["-C", "--phases"]).stdout.split("\n") == [
        "Number of Sentences    :           1",
        "Number of Propositions :           1",
        "Percentage of perfect props :   0.00",
        "",
        "              corr.  excess  missed    prec.    rec.      F1",
        "-" * 60,
        "   Overall        1       2       1    33.33   50.00   40.00",
        "----------",
        "        A0        1       0       0   100.00  100.00  100.00",
        "        A1        0       0       1     0.00    0.00    0.00",
        "        A2        0       2       0     0.00    0.00    0.00",
        "-" * 60,
        "         V        1       0       0   100.00  100.00  100.00",
        "-" * 60,
        "-" * 68,
        "              corr.  excess  missed    prec.    rec.      F1    lAcc",
        " Unlabeled        2       1       0    66.67  100.00   80.00   50.00",
        "-" * 68,
        "",
        "---- Confusion Matrix: "
        "(one row for each correct role, with the distribution of predictions)",
        "               -1    0    1    2    3 ",
        "-1: -NONE-      0    0    0    1    0 ",
        " 0: A0          0    1    0    0    0 ",
        " 1: A1          0    0    0    1    0 ",
        " 2: A2          0    0    0    0    0 ",
        " 3: V           0    0    0    0    1 ",
        "              corr.  excess  missed    prec.    rec.      F1",
        "-" * 60,
        "    Ident.        2       1       0    66.67  100.00   80.00",
        "  Classif.        1       1       1    50.00   50.00   50.00",
        "-" * 60,
        "",
    ]
    latex = score(answer, options=["-latex"]).stdout
    assert "Overall    &  33.33\\% &  50.00\\% &  40.00\\\\\n" in latex


@pytest.mark.parametrize("gold", [PROPS, line(gold=[A0, A1])])
@pytest.mark.parametrize("answer", [PROPS.replace("(A0*)", "*"), line(arguments=[A1])])
def test_props_and_records_mix(score, gold, answer):
    overall = json.loads(score(gold, answer).stdout)["overall"]
    assert (overall["precision"], overall["recall"]) == (100, 50)


def test_long_role_names_equal_short_ones_only_beside_records(score):
    long = PROPS.replace("(A", "(ARG")
    assert counts(score(long, line(arguments=[A0, A1]))) == (2, 0, 0)
    assert counts(score(long, PROPS)) == (0, 2, 2)


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        ("(A1*) (V*) (C-A1*)", "(A1*) (V*) *", (0, 1, 1)),
        ("(V*) (A1* *)", "(V*) (A1*) (C-A1*)", (0, 1, 1)),
        ("(V*) (A1* *)", "(V*V) (C-A1* *C-A1)", (1, 0, 0)),
        ("(V*) (C-A1*) (A1*)", "(V*) (A1*) (A1*)", (2, 0, 0)),
        ("(V*) (A1* *)", "(V*) (A5(A1* *))", (1, 0, 0)),
        ("(V*) (A1* *)", "(V*) (A1* (A2*))", (0, 2, 1)),
        ("(V*) (A1*) * (C-A1*)", "(V*) (A1(A2*) * (A2*))", (1, 2, 0)),
    ],
)
def test_pieces_and_nesting(score, gold, predicted, expected):
    assert counts(score(column(gold), column(predicted))) == expected


@pytest.mark.parametrize("gold", [PROPS, line(gold=[A0, A1])])
@pytest.mark.parametrize(
    "answer",
    [
        BIO,
        BIO.replace("B-A", "I-A").replace("-A", "-ARG"),
        "Paul NNP - S-A0\ngives VBZ gives S-V\na DT - B-A1\ntalk NN - E-A1\ntoday NN - O\n",
        '{"words": ["Paul", "gives", "a", "talk", "today"], "verbs": [{"verb": "gives", '
        '"tags": ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"]}]}',
    ],
)
def test_other_labellers_tags_are_scored(score, gold, answer):
    assert counts(score(gold, answer)) == (2, 0, 0)


@pytest.mark.parametrize(
    ("tags", "cells"),
    [
        ("B-V B-A1 B-A1 I-A1", "(V*) (A1*) (A1* *)"),
        ("S-V E-A1 I-A1 I-A2", "(V*) (A1*) (A1*) (A2*)"),
        ("U-V B-A1 L-A1 O B-C-A1", "(V*) (A1* *) * (C-A1*)"),
    ],
)
def test_tags_become_spans(score, tags, cells):
    result = score("-\n\n" + column(cells), "Hello -\n\n" + column(tags))
    assert json.loads(result.stdout)["perfect"] == 1


def test_the_short_cut_for_flat_columns_agrees_or_stands_back():
    rng = random.Random(0)
    cells = ["*"] * 6 + ["(A0*)", "(V*)", "(A1*", "*)"] * 3
    cells += ["(C-A0*)", "*A1)", "(A0(A1*))", "(A0*)(A1*)", "**", "(A0", "(*)", "(A\\**)", "x"]
    taken = 0
    for _ in range(5000):
        chosen = rng.choices(cells, k=rng.randint(1, 5))
        if found := flat_arguments(" ".join(chosen)):
            taken += 1
            assert found == column_arguments(chosen)
    assert taken > 300


def test_sentences_and_their_lines_do_not_depend_on_chunks():
    rng = random.Random(0)
    for _ in range(300):
        lines = rng.choices(["a *\n", " b\t* \n", "\n", " \t\n"], k=rng.randrange(12))
        expected = [
            at + 1
            for at, text in enumerate(lines)
            if text.strip() and not (at and lines[at - 1].strip())
        ]
        for chunks in enumerate(lines, 1), [(1, "".join(lines))]:
            blocks = list(read_blocks(chunks, "file"))
            assert [block.line for block in blocks] == expected
            assert sum(block.length for block in blocks) == "".join(lines).count("*")


@pytest.mark.parametrize("options", ["--seed 4", "--json -C", "--json --phases", "--json -latex"])
def test_an_option_without_effect_is_refused(score, options):
    result = score(PROPS, PROPS, options=options.split())
    assert (result.exit_code, "has no effect" in result.stderr) == (2, True)


def test_a_continuation_joins_the_latest_argument():
    (block,) = read_blocks([(1, "(A1*)\n(A1* \n*)\n*\n(C-A1*)")], "file")
    assert join_pieces(block.spans(0)) == [("A1", [(0, 1)]), ("A1", [(1, 3), (4, 5)])]


def test_only_ascii_blanks_separate_fields():
    (block,) = read_blocks([(1, "10\u00a0000\t*  \n")], "file")
    assert block.rows == [("10\u00a0000", "*")]


def test_a_noun_may_be_its_own_argument_and_support_stands_apart(score):
    own, support = argument("A0", (1, 2)), argument("Support", (0, 1))
    result = score(line(gold=[own, support, A1], arguments=[own, A1]))
    assert counts(result) == (2, 0, 0)
    assert counts(result, "Support") == (0, 0, 1)
    assert counts(result, "V") == (1, 0, 0)
    assert json.loads(result.stdout)["perfect"] == 1


def test_gold_predicate_spans_are_the_gold_verb(score):
    result = score(line(gold=[A0], arguments=[A0], gold_predicate_spans=[[1, 3]]))
    assert (counts(result), counts(result, "V")) == ((1, 0, 0), (0, 1, 1))


def test_two_predicates_may_share_a_token(score):
    both = record(gold=[A0], arguments=[A0])
    both["predicates"] += record(gold=[A1], arguments=[A1])["predicates"]
    assert counts(score(json.dumps(both), json.dumps(both))) == (2, 0, 0)


def test_a_failed_parse_misses_everything(score):
    result = score(PROPS * 2, '{"tree": "(())"}\n' + line(arguments=[A0, A1]))
    assert counts(result) == (2, 0, 2)


def test_counts_agree_with_plain_set_arithmetic(score):
    rng = random.Random(0)

    def labelling():
        roles, starts = ["A0", "A1", "Support"], rng.sample(range(5), rng.randrange(5))
        return [argument(rng.choice(roles), (start, start + 1)) for start in starts]

    pairs = [(labelling(), labelling()) for _ in range(300)]
    labelled, unlabelled = Counts(), Counts()
    for pair in pairs:
        gold, given = ({(a["spans"][0][0], a["role"]) for a in side} for side in pair)
        gold, given = ({a for a in side if a[1] != "Support"} for side in (gold, given))
        labelled += Counts(len(gold & given), len(given - gold), len(gold - given))
        gold, given = ({start for start, _ in side} for side in (gold, given))
        unlabelled += Counts(len(gold & given), len(given - gold), len(gold - given))
    scores = score_records(record(gold=gold, arguments=given) for gold, given in pairs)
    assert (scores.overall, scores.unlabelled) == (labelled, unlabelled)
    assert sum((count_arguments(*pair) for pair in pairs), Counts()) == labelled
    result = score("".join(line(gold=gold, arguments=given) for gold, given in pairs))
    assert Counts(*counts(result)) == labelled


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", " \r\n"),
        lambda text: "\ufeff" + text.rstrip(),
        lambda text: "\n" + text.replace("\n\n", "\n\n\n").replace("  ", "\t"),
        lambda text: gzip.compress(text.encode()),
    ],
)
@pytest.mark.parametrize("clean", [PROPS * 2, line(gold=[A0, A1], arguments=[A0, A1]) * 2])
def test_files_as_people_save_them(score, clean, saved):
    assert counts(score(saved(clean), saved(clean))) == (4, 0, 0)


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        (PROPS + "\n" + PROPS, PROPS * 2, "a:8: reading on after extra blank lines"),
        (PROPS, PROPS * 2, "b:7: the gold ends after 1 sentences; the rest"),
        ("go (V*)\n", "go (V*) (A0*)\n", "b:1: ignoring columns"),
        ("go (V*)\n- *\n", "go (V*) *\nbe * (V*)\n", "without gold are not scored (1 of 2)"),
        ("go (V*)\n", "Go (V*)\n", "expecting go at position 0, found Go"),
        ("go (V*) *\nbe * (V*)\n", "go (V*)\n- *\n", "be at position 1 : missing predicted"),
        ("go (V*)\n", "go\n", "can't find column of args for prop go"),
    ],
)
def test_what_is_left_out_is_said(score, gold, predicted, message):
    result = score(gold, predicted)
    assert message in result.stderr
    assert json.loads(result.stdout)["propositions"] > 0


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ([""], "a: empty"),
        ([PROPS, "\n\n"], "b: empty"),
        ([PROPS], "name two props files"),
        ([line(arguments=[A0])], 'no predicate has "gold"'),
        ([line(gold=[A0])], 'no predicate has "arguments"'),
        (["-\n", "-\n"], "a: no line has a predicate"),
        ([line(gold=[], arguments=[]) + "{"], "a:2: the input is cut off"),
        ([line(gold=[], arguments=[], gold_predicate_spans=[1])], "a:1: .*gold_predicate_spans"),
        ([line(gold=[A0]), line(arguments=[A0]) * 2], "b:2: the gold ends"),
        ([PROPS * 2, PROPS], "b: ends after 1 sentences, but the gold goes on at a:7"),
        ([PROPS, "- *\n" + PROPS], "b:1: the sentence has 6 tokens"),
        ([PROPS, PROPS.replace("-  *)", "-")], "b:4: 1 columns, where line 1"),
        ([PROPS, PROPS.replace("(A0*)", "(A0(A2*)")], r"b:1: column 2: the span '\(A0' is never"),
        ([PROPS, PROPS.replace("(A1*", "*")], "b:4: column 2: .* never opened"),
        ([PROPS, PROPS.replace("-  *)", "- *A2)")], "b:4: column 2: .* but A1 is open"),
        ([PROPS, PROPS.replace("(V*)", "B-V")], "b:2: column 2: 'B-V' is not a cell"),
        ([PROPS, "Paul NNP (S*\n"], "b:1: expected a props line"),
        ([TREE], "convert --from brackets"),
        ([PROPS, BIO.replace("I-A1", "*)")], "b:4: column 2: '.*' is not a tag"),
        ([PROPS, '{"words": ["a"], "verbs": [{"tags": []}]}'], 'b:1: expected "words"'),
        (["# sent_id = 1\n1\tGo" + "\t_" * 8] * 2, "a:.* CoNLL-U"),
        (["doc 0 0 [WORD] VB (TOP*) go go.01 (V*)", PROPS], "--from conll2012.* --to props"),
    ],
)
def test_input_that_gives_no_score(score, texts, message):
    with pytest.raises(InputError, match=message):
        score(*texts)


def test_standard_input_is_the_default(run):
    result = run("srltk", "eval-conll", "--json", stdin=line(gold=[A0, A1], arguments=[A0]))
    assert counts(result) == (1, 0, 1)


def test_scoring_imports_no_numeric_library():
    check = "import sys, srltk.cli.commands.eval_conll; print({'numpy', 'nltk'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
