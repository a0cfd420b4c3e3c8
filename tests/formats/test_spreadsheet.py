"""CSV out, through a spreadsheet, and back in."""

import csv
import io

import pytest

from srltk.runtime.errors import InputError
from support.commands import SAMPLE, lines, pipe, predicates, records

TREE = "(S (NP (DT The) (NN dog)) (VP (VBD picked) (NP (DT the) (NN dog)) (PRT (RP up))) (. .))"
ANSWER = {
    "id": "a:0",
    "tree": TREE,
    "text": "The dog picked the\ndog up.",
    "predicates": [
        {
            "token": 2,
            "lemma": "pick_up",
            "spans": [[2, 3], [5, 6]],
            "arguments": [{"role": "A0", "spans": [[0, 2]]}, {"role": "A1", "spans": [[3, 5]]}],
        }
    ],
}


def rows_of(record):
    return list(csv.DictReader(io.StringIO(pipe(lines([record]), "convert --to csv")[1:])))


def saved(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def gold(rows, **dialect):
    return predicates(pipe(saved(rows, **dialect), "convert --from csv"))[0]["gold"]


def test_annotation_survives_the_round_trip():
    given = records("".join(SAMPLE))
    back = records(pipe("".join(SAMPLE), "convert --to csv", "convert --from csv"))
    wanted = [{p["token"]: p["gold"] for p in r["predicates"] if p["gold"]} for r in given]
    assert [{p["token"]: p["gold"] for p in r["predicates"]} for r in back] == [
        *filter(None, wanted)
    ]


def test_a_row_says_where_its_argument_is():
    row = rows_of(ANSWER)[1]
    assert [row[name] for name in ("predicate", "text", "start", "end")] == [
        "picked … up",
        "the dog",
        "15",
        "22",
    ]
    [verb] = predicates(pipe(saved([row]), "convert --from csv"))
    assert (verb["lemma"], verb["gold_predicate_spans"]) == ("pick", [[2, 3], [5, 6]])


@pytest.mark.parametrize(
    "dialect", [{}, {"delimiter": ";"}, {"delimiter": "\t"}, {"quoting": csv.QUOTE_ALL}]
)
def test_rows_may_be_sorted_retyped_and_added(dialect):
    first, second = rows_of(ANSWER)
    added = dict.fromkeys(first, "") | {"role": "am-dis", "text": " . "}
    assert gold([second | {"role": "Arg2"}, added, first], **dialect) == [
        {"role": "A0", "spans": [[0, 2]]},
        {"role": "A2", "spans": [[3, 5]]},
        {"role": "AM-DIS", "spans": [[6, 7]]},
    ]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"role": "AM-TPM"}, "'AM-TPM' is not a role; did you mean AM-TMP"),
        ({"role": "AO"}, "did you mean A0"),
        ({"role": ""}, "is not a role"),
        ({"text": "the cat"}, "'the cat' is not in the sentence"),
        ({"text": "he do"}, "as whole words"),
        ({"text": "dog"}, "more than once; put 1 or 4 in first_token"),
        ({"predicate": "picks"}, "'picks' is not in the sentence"),
        ({"tree": ""}, "has no tree"),
    ],
)
def test_a_slip_is_named_with_its_row(edit, message):
    first, second = rows_of(ANSWER)
    with pytest.raises(InputError, match=f"stdin: row 3: .*{message}"):
        gold([first, second | edit])


@pytest.mark.parametrize(
    "word", ["=1+1", "@cmd", "-2+3", "+x", "'=a", "4-March", "3.50", "007", "true"]
)
def test_text_is_never_a_formula_a_number_or_a_date(word):
    answer = [{"role": "A1", "spans": [[0, 1]]}]
    record = {
        "id": word,
        "tree": f"(S (NN {word}) (VBZ adds))",
        "predicates": [{"token": 1, "arguments": answer}],
    }
    [row] = rows_of(record)
    assert row["id"] == row["text"] == f"'{word}"
    assert gold([row]) == answer


def test_a_table_may_have_a_title_and_numbers_as_pandas_writes_them():
    rows = [row | {"first_token": f"{row['first_token']}.0"} for row in rows_of(ANSWER)]
    [verb] = predicates(pipe(f"Checked in May\n\n{saved(rows)}", "convert --from csv"))
    assert verb["gold"] == ANSWER["predicates"][0]["arguments"]


def test_lost_quotes_are_named():
    text = saved([rows_of(ANSWER)[0] | {"sense": "take, lift"}]).replace('"', "")
    with pytest.raises(InputError, match=r"row 2: .*lost its quotes"):
        pipe(text, "convert --from csv")


def test_shards_join_into_one_table():
    text = "".join(SAMPLE[:9])
    shards = [pipe(text, f"convert --to csv --shard {at}/3") for at in (1, 2, 3)]
    assert "".join(shards) == pipe(text, "convert --to csv")
