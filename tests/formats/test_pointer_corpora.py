"""PropBank and NomBank: pointers into trees become spans of words."""

import zipfile
from collections import Counter

import pytest

from srltk.formats.records import check_record, words_of
from srltk.formats.registry import read_corpus
from srltk.runtime.errors import InputError

# Tokens: The0 dog1 that2 *T*3 barked4 tried5 *6 to7 wake8 the9 low-altitude10 pilot11 up12
TREES = """
( (S (NP-SBJ-1 (NP (DT The) (NN dog))
       (SBAR (WHNP-2 (IN that)) (S (NP-SBJ (-NONE- *T*-2)) (VP (VBD barked)))))
     (VP (VBD tried)
       (S (NP-SBJ (-NONE- *-1))
         (VP (TO to)
           (VP (VB wake) (NP (DT the) (JJ low-altitude) (NN pilot)) (PRT (RP up))))))) )
((FRAG (NP (JJ Nice) (NN hat))))
"""


@pytest.fixture
def read(tmp_path):
    (tmp_path / "trees/00").mkdir(parents=True)
    (tmp_path / "trees/00/a.mrg").write_text(TREES)

    def read(corpus, *lines, **options):
        (tmp_path / "lines").write_text("".join(f"{line}\n" for line in lines))
        options.setdefault("treebank", tmp_path / "trees")
        records = list(read_corpus(corpus, [tmp_path / "lines"], **options))
        for record in records:
            check_record(record)
        return records

    return read


def gold(predicate):
    return [(argument["role"], *argument["spans"]) for argument in predicate["gold"]]


def test_every_sentence_comes_out_clean(read):
    first, second = read("propbank", "wsj/00/a.mrg 0 5 gold try.01 ----- 0:2-ARG0 5:0-rel 6:2-ARG1")
    assert first["predicates"] == [
        {
            "token": 4,
            "lemma": "try",
            "kind": "verb",
            "gold_roleset": "try.01",
            "gold": [{"role": "A0", "spans": [[0, 4]]}, {"role": "A1", "spans": [[5, 11]]}],
        }
    ]
    assert first["tree"].startswith("(S (NP (NP (DT The) (NN dog)) (SBAR (WHNP (IN that)) (S (VP")
    assert second == {"id": "a:1", "tree": "(FRAG (NP (JJ Nice) (NN hat)))", "predicates": []}


@pytest.mark.parametrize(
    ("pointers", "expected"),
    [
        ("3:1*0:1*2:1-ARG0", [("A0", [0, 2]), ("R-A0", [2, 3])]),
        ("2:0*3:0-ARG0", [("R-A0", [2, 3])]),
        ("2:1-ARG0", [("A0", [2, 3])]),
        ("3:1-ARG0 3:1*6:1-ARG1", []),
        ("1:0,0:0-ARG2-For", [("A2", [0, 2])]),
        ("11:0;0:0-ARGM-TMP", [("AM-TMP", [0, 1], [9, 10])]),
        ("3:1*0:0,9:1-ARGA", [("AA", [0, 1], [7, 10])]),
        ("0:1*9:1-ARG1", [("A1", [0, 2], [7, 10])]),
    ],
)
def test_chains_and_splits(read, pointers, expected):
    record, _ = read("propbank", f"a.mrg 0 4 gold bark.01 ----- 4:0-rel {pointers}")
    assert gold(record["predicates"][0]) == expected


def test_lines_for_one_token_are_one_proposition(read):
    record, _ = read(
        "propbank",
        "a.mrg 0 8 gold wake.02 ----- 8:0,12:1-rel 11:0-ARG1 0:2*6:1-ARG0",
        "a.mrg 0 4 gold bark.01 ----- 4:0-rel",
        "a.mrg 0 8 gold wake.02 ----- 8:0,12:1-rel 9:0-ARG1 0:2*6:1-ARG0",
    )
    bark, wake = record["predicates"]
    assert gold(bark) == []
    assert gold(wake) == [("A0", [0, 4]), ("A1", [7, 8]), ("A1", [9, 10])]
    assert wake["gold_predicate_spans"] == [[6, 7], [10, 11]]


def test_nombank_support_segments_and_incorporated_arguments(read):
    record, _ = read(
        "nombank",
        "a.mrg 0 11 pilot 01 11:0-rel 11:0-ARG0-REF 5:0,8:0-Support",
        "a.mrg 0 10 % 01 10:0-ARG2-H0 10:0-rel-H1 9:0-ARGM-H0-TMP",
    )
    altitude, pilot = record["predicates"]
    assert gold(altitude) == [("AM-TMP", [7, 8]), ("A2", [8, 9])]
    assert (altitude["lemma"], altitude["gold_roleset"]) == ("%", "perc-sign.01")
    assert gold(pilot) == [("Support", [4, 5], [6, 7]), ("A0", [9, 10])]
    assert pilot["kind"] == "noun"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.mrg 1 1 hat 01 1:0-rel 0:1", "field 7: '0:1' is not a pointer and a label"),
        ("a.mrg 1 1 hat 01 1:0-rel 0:0-AGENT", "field 7: '0:0-AGENT' is not"),
        ("a.mrg 1 1 hat 01 1:0-rel 2:0-ARG0", "field 7: no token 2"),
        ("a.mrg 1 1 hat 01 1:0-rel 0:9-ARG0", "field 7: 0:9 is above the root"),
        ("a.mrg 1 1 hat 01 0:0-rel", "no 'rel' pointer covers"),
        ("a.mrg 0 3 hat 01 3:0-rel", "field 3: token 3 is a trace"),
        ("a.mrg 2 1 hat 01 1:0-rel", "field 2: .* has no sentence 2"),
        ("a.mrg 1 1 hat", "a NomBank line has 5 fields"),
        ("a.mrg 1 1 gold hat.01 ----- 1:0-rel", "field 5: .* need --from propbank"),
        ("(S (NN hat))", "a NomBank line starts with a file"),
    ],
)
def test_a_bad_line_is_refused_or_skipped(read, capsys, line, message):
    lines = "a.mrg 0 11 pilot 01 11:0-rel", line
    with pytest.raises(InputError, match=f"lines:2: {message}"):
        read("nombank", *lines)
    records = read("nombank", *lines, skip_bad=True)
    assert [len(record["predicates"]) for record in records] == [1, 0]
    assert "skipped 1 bad" in capsys.readouterr().err


def test_lines_for_absent_files_are_counted_once(read, capsys):
    absent = "b.mrg 0 0 x 01 0:0-rel"
    read("nombank", absent, "a.mrg 0 11 pilot 01 11:0-rel", absent)
    assert capsys.readouterr().err.count("passed over 2 annotation") == 1
    with pytest.raises(InputError, match="none of the 1 annotation lines"):
        read("nombank", absent)


def test_zipped_releases(read, tmp_path):
    line = "a.mrg 0 4 gold bark.01 ----- 4:0-rel"
    release = tmp_path / "release.zip"
    with zipfile.ZipFile(release, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("propbank/prop.txt", line)
        archive.writestr("combined/A.MRG", TREES)
        archive.writestr("__MACOSX/combined/._A.MRG", b"\0\xff")
    assert list(read_corpus("propbank", [release], treebank=release)) == read("propbank", line)
    with pytest.raises(InputError, match="holds no NomBank file"):
        list(read_corpus("nombank", [release], treebank=release))
    release.write_bytes(release.read_bytes()[:-30])
    with pytest.raises(InputError, match="damaged or cut off"):
        read("propbank", line, treebank=release)


@pytest.fixture(scope="module")
def sample(shared):
    folder = shared / "corpora/nltk_data/corpora"
    return {
        corpus: list(read_corpus(corpus, [folder / release], treebank=folder / "treebank"))
        for corpus, release in [("propbank", "propbank.zip"), ("nombank", "nombank.1.0.zip")]
    }


def predicates(records):
    return [predicate for record in records for predicate in record["predicates"]]


def test_propbank_sample_counts(sample):
    records = sample["propbank"]
    verbs = predicates(records)
    assert len(records) == 3914
    assert sum(len(words_of(record)) for record in records) == 94_084
    assert sum(record["tree"].count("(") for record in records) == 167_545
    assert sum(not record["predicates"] for record in records) == 307
    assert len(verbs) == 9353 - 15  # 15 tokens have two lines
    # Fields, less those without words, plus R- beside an antecedent, less repeats in merged lines.
    assert sum(len(verb["gold"]) for verb in verbs) == 23_879 - 267 + 658 - 32
    assert sum(verb["gold_roleset"].endswith(".XX") for verb in verbs) == 118
    assert sum("gold_predicate_spans" in verb for verb in verbs) == 229
    for record in records:
        check_record(record)


def test_nombank_sample_counts(sample):
    nouns = predicates(sample["nombank"])
    roles = Counter(argument["role"] for noun in nouns for argument in noun["gold"])
    assert len(nouns) == 9436 - 1
    assert roles.total() - roles["Support"] == 16_290 - 68 + 135
    assert roles["Support"] == 2276 - 1  # one line has the same Support twice
    assert (roles["A8"], roles["A9"]) == (10, 8)
    assert sum(noun["gold_roleset"] == "perc-sign.01" for noun in nouns) == 181
    own = [a for n in nouns for a in n["gold"] if a["spans"] == [[n["token"], n["token"] + 1]]]
    assert len(own) == 2712 + 100


def test_single_nodes_agree_with_nltk(sample, shared):
    from nltk.corpus.reader.propbank import PropbankInstance, PropbankTreePointer
    from nltk.tree import Tree

    folder = shared / "corpora/nltk_data/corpora"
    records = {record["id"]: record for record in sample["propbank"]}
    lines = zipfile.ZipFile(folder / "propbank.zip").read("propbank/prop.txt").decode()
    trees, checked = {}, 0
    for line in lines.splitlines()[:1500]:
        instance = PropbankInstance.parse(line)
        name = instance.fileid[-12:-4]
        if name not in trees:
            text = (folder / f"treebank/combined/{name}.mrg").read_text()
            trees[name] = [tree[0] for tree in Tree.fromstring(f"(FILE {text})")]
        tree, record = trees[name][instance.sentnum], records[f"{name}:{instance.sentnum}"]
        token = sum(tag != "-NONE-" for _, tag in tree.pos()[: instance.wordnum])
        (verb,) = (verb for verb in record["predicates"] if verb["token"] == token)
        ours = [words_of(record)[slice(*argument["spans"][0])] for argument in verb["gold"]]
        for pointer, _ in instance.arguments:
            if isinstance(pointer, PropbankTreePointer):
                words = [word for word, tag in pointer.select(tree).pos() if tag != "-NONE-"]
                assert not words or words in ours
                checked += 1
    assert checked > 3000


def test_automatic_parses_of_the_test_split(sample, shared):
    folder = shared / "corpora/nltk_data/corpora"
    records = list(
        read_corpus(
            "propbank",
            [folder / "propbank.zip"],
            treebank=folder / "treebank.zip",
            documents="wsj_0170-wsj_0199",
            parses=shared / "corpora/auto-parses/wsj-sample.charniak.tsv.gz",
        )
    )
    originals = sample["propbank"][-413:]
    assert [{**r, "tree": ""} for r in records] == [{**r, "tree": ""} for r in originals]
    same = sum(a["tree"] == b["tree"] for a, b in zip(records, originals, strict=True))
    assert 0 < same < 413 / 2
