"""The stages, alone and in pipes, against the one-shot commands."""
# ruff: noqa: F811  (fixtures are imported)

import json
import os
import random
from pathlib import Path

import numpy as np
import pytest

from srltk.formats.corpora.propbank import read_propbank
from srltk.runtime.errors import InputError
from srltk.srl.model import Model
from srltk.srl.recipes import RECIPES
from support.commands import TEST, TRAIN, lines, model, pipe, predicates, questions, records, srltk  # noqa: F401

MARK = "extract-ast", "mark-boundary"


def answers(text):
    return [predicate["arguments"] for predicate in predicates(text)]


def f1(text):
    return json.loads(srltk("eval-conll", "--json", stdin=text))["overall"]["f1"]


def numbers(text):
    return [float(line) for line in text.split()]


@pytest.fixture(scope="module")
def stages(tmp_path_factory):
    """A folder with the three models of the tree-kernel pipe."""
    folder = tmp_path_factory.mktemp("stages")
    pipe(
        TRAIN,
        *MARK,
        f"train-svm -j1 --task boundary -o {folder}/boundary --jackknife",
        f"train-svm -j1 --task role -o {folder}/role --jackknife",
        "nbest-viterbi -n 5",
        f"train-svm -j1 --task rerank -o {folder}/reranker",
    )
    return folder


@pytest.fixture(scope="module")
def listed(stages):
    classify = f"classify -m {stages}/boundary", f"classify -m {stages}/role"
    return pipe(TEST, *MARK, *classify, "nbest-viterbi -n 5")


def test_the_tree_kernel_pipe_is_train_and_label(stages, listed, tmp_path):
    piped = pipe(listed, f"rerank -m {stages}/reranker")
    pipe(TRAIN, f"train -j1 --recipe tree-kernels -o {tmp_path}")
    whole = pipe(TEST, f"label --keep-nbest -m {tmp_path}")
    assert answers(piped) == answers(whole)
    assert [p["nbest"] for p in predicates(piped)] == [p["nbest"] for p in predicates(whole)]
    assert f1(piped) > 60


def test_the_maximum_entropy_pipe_is_train_and_label(tmp_path):
    recipe, training = RECIPES["jiang-ng"], tmp_path / "train.jsonl"
    training.write_text(TRAIN)
    prepared = pipe(
        TRAIN,
        f"extract-ast --prune {recipe.pruning}",
        f"extract-features --set {','.join(recipe.features.split())} --harvest {training}",
    )
    for task, learner in (("boundary", recipe.boundary), ("role", recipe.role)):
        chosen = ["--features", learner.features, "-c", learner.cost, "--harvest", training]
        srltk("train-maxent", "--task", task, *chosen, "-o", tmp_path / task, stdin=prepared)
    piped = pipe(
        TEST,
        f"extract-ast -m {tmp_path}/boundary",
        f"extract-features -m {tmp_path}/boundary",
        f"classify -m {tmp_path}/boundary",
        f"nbest-viterbi -n {recipe.decoding.n}",
        f"classify -m {tmp_path}/role",
    )
    pipe(TRAIN, f"train -j1 --recipe jiang-ng -o {tmp_path}")
    commands = "extract-ast", "extract-features", "classify", "nbest-viterbi"
    by_stage = pipe(TEST, *(f"{command} -m {tmp_path}" for command in commands))
    assert answers(piped) == answers(pipe(TEST, f"label -m {tmp_path}")) == answers(by_stage)
    assert f1(piped) > 60


def test_a_default_model_stage_by_stage_is_label(model):
    bare = pipe(TEST, "convert --to brackets")
    commands = ["find-predicates", *MARK, "extract-features", "classify", "nbest-viterbi"]
    commands.append("rerank")
    piped = records(pipe(bare, *(f"{command} -m {model}" for command in commands)))
    for predicate in (predicate for record in piped for predicate in record["predicates"]):
        del predicate["candidates"], predicate["prepared"]
    assert piped == records(pipe(bare, f"label --keep-nbest -m {model}"))
    found = [predicate for record in piped for predicate in record["predicates"]]
    assert sum(len(predicate["arguments"]) for predicate in found) > 100
    assert any(predicate.get("choice") for predicate in found)


def test_labelling_never_reads_gold(model):
    def changed(change):
        listed = records(TEST)
        for record in listed:
            record["predicates"] = list(map(change, record["predicates"]))
        labelled = predicates(pipe(lines(listed), f"label -m {model}"))
        return [without_gold(predicate) for predicate in labelled]

    def without_gold(predicate):
        return {name: value for name, value in predicate.items() if not name.startswith("gold")}

    def scrambled(predicate):
        gold = [{"role": rng.choice(["A0", "A4"]), "spans": [[0, rng.randint(1, 2)]]}]
        return predicate | {"gold": gold, "gold_roleset": "x.09", "gold_predicate_spans": [[0, 1]]}

    rng = random.Random(0)
    assert changed(dict) == changed(without_gold) == changed(scrambled)


def test_unknown_fields_pass_through(model):
    record = records(TEST)[0] | {"mine": {"a": [1, None]}}
    record["predicates"][0]["note"] = "é"
    commands = "find-predicates", *MARK, "extract-features", "classify", "nbest-viterbi", "label"
    [after] = records(pipe(lines([record]), *(f"{command} -m {model}" for command in commands)))
    assert (after["mine"], after["predicates"][0]["note"]) == (record["mine"], "é")


@pytest.mark.parametrize(
    ("commands", "missing"),
    [
        (["mark-boundary"], "extract-ast"),
        (["classify -m {}/boundary"], "extract-ast"),
        (["extract-ast", "classify -m {}/boundary"], "mark-boundary"),
        (["extract-ast --prune near", MARK[1], "classify -m {}/boundary"], "extract-ast --prune"),
        ([*MARK, "nbest-viterbi"], "classify"),
        ([*MARK, "rerank -m {}/reranker"], "nbest-viterbi"),
        ([*MARK, "train-maxent --task role -o {}/unused"], "extract-features"),
        (["train-svm --task role -o {}/unused"], "extract-ast"),
        (["label -m {}/boundary"], "train"),
        (["classify -m {}/reranker"], "rerank"),
    ],
)
def test_a_missing_stage_is_named(stages, commands, missing):
    with pytest.raises(InputError, match=f"'srltk {missing}"):
        pipe(TEST, *(command.format(stages) for command in commands))


def test_exported_files_score_example_lines_as_the_model_does(stages, listed, tmp_path):
    for task, field in (("boundary", "boundary"), ("role", "roles")):
        paths = pipe("", f"export -m {stages}/{task} -o {tmp_path}").split()
        [local] = Model.load(stages / task).pipelines[0].local_models
        examples = pipe(TEST, "extract-ast", "mark-boundary --to tk")
        columns = [numbers(pipe(examples, f"classify -m {path}")) for path in paths]
        rows = local.classifier.calibrated(np.array(columns).T)
        candidates = [c for predicate in predicates(listed) for c in predicate["candidates"]]
        for candidate, row in zip(candidates, rows, strict=True):
            if field == "boundary":
                assert candidate[field] == pytest.approx(row[1], abs=1e-5)
            for role, p in candidate.get("roles", {}).items() if field == "roles" else ():
                assert p == pytest.approx(row[local.roles.index(role)], abs=1e-5)


def test_an_exported_reranker_scores_preference_pairs(stages, listed, tmp_path):
    [path] = pipe("", f"export -m {stages}/reranker -o {tmp_path}").split()
    record = records(pipe(listed, f"rerank -m {stages}/reranker"))[0]
    del record["predicates"][1:], record["predicates"][0]["gold"]
    first, second = (each["score"] for each in record["predicates"][0]["nbest"][:2])
    pair = pipe(lines([record]), "nbest-viterbi -n 5 --to tk").splitlines()[0]
    trees, vectors = pair.removeprefix("0 |BT|").removesuffix("|EV|").split("|ET|")
    halves = zip(trees.split("|BT|"), vectors.split("|BV|"), strict=True)
    examples = "".join(f"0 |BT|{tree}|ET|{vector}\n" for tree, vector in halves)
    scores = numbers(pipe(examples, f"classify -m {path}"))
    assert scores == pytest.approx([first, second], abs=1e-5)


def test_another_programs_scores_are_taken(tmp_path):
    marked = pipe(TEST, *MARK)
    signs = [line[:2] for line in pipe(marked, "mark-boundary --to tk").splitlines()]
    scores = tmp_path / "scores"
    scores.write_text("\n".join(signs))
    decoded = predicates(pipe(marked, f"classify --scores {scores}", "nbest-viterbi"))
    assert sum(len(p["nbest"][0]["nodes"]) for p in decoded) == signs.count("+1") > 100
    assert [a["spans"] for a in decoded[0]["arguments"]] == [a["spans"] for a in decoded[0]["gold"]]
    for wrong, fault in ((signs[1:], "fewer"), (signs * 2, "more")):
        scores.write_text("\n".join(wrong))
        with pytest.raises(InputError, match=f"{fault} scores than candidates"):
            pipe(marked, f"classify --scores {scores}")


def test_lines_with_named_classes(tmp_path):
    report = pipe(questions(), f"train-svm -j1 --folds 4 -o {tmp_path}/m")
    assert report.startswith("4-fold cross-validation accuracy: 100.00%")
    assert pipe(questions(6), f"classify -m {tmp_path}/m").split() == ["HUM", "LOC", "NUM"] * 2
    shards = [pipe(questions(6), f"classify -m {tmp_path}/m --shard {at}/4") for at in (1, 2, 3, 4)]
    assert "".join(shards).split() == ["HUM", "LOC", "NUM"] * 2
    with pytest.raises(InputError, match="stdin:7"):
        pipe(questions(6) + "HUM |BT| (S", f"classify -m {tmp_path}/m --shard 2/2")


def test_the_model_is_the_same_on_any_number_of_cores(model, run, tmp_path):
    run("srltk", "train", "--jobs", 2, "-o", tmp_path, stdin=TRAIN)
    assert (tmp_path / "model.zip").read_bytes() == (model / "model.zip").read_bytes()


def test_stages_without_a_kernel_import_nothing_heavy(model, listed, run):
    def imported(*arguments, stdin=listed):
        environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
        report = run("srltk", *arguments, stdin=stdin, env=environment).stderr
        names = {line.rpartition("|")[2].strip() for line in report.splitlines()}
        return names & {"numba", "scipy", "nltk", "thinc"}

    for command in MARK:
        assert imported(command, "-m", model) == imported(command, "--to", "tk") == set()
    assert imported("extract-features", "-m", model) == set()
    for options in ([], ["-m", model]):
        assert imported("find-predicates", *options, stdin="(VB Go)") == set()


def test_tree_kernels_on_the_wsj_sample(shared, tmp_path):
    corpora = Path(shared, "corpora/nltk_data/corpora")
    corpus = list(read_propbank([corpora / "propbank.zip"], corpora / "treebank"))

    def part(first, last):
        return lines(r for r in corpus if first <= int(r["id"][4:8]) <= last)

    def boundary_f1(*marking):
        pipe(part(1, 40), "extract-ast", *marking, f"train-svm --task boundary -o {tmp_path}/b")
        found = records(pipe(dev, "extract-ast", *marking, f"classify -m {tmp_path}/b", search))
        for predicate in (predicate for record in found for predicate in record["predicates"]):
            for argument in predicate["gold"]:
                argument["role"] = "ARG"
        return f1(lines(found))

    dev, search = part(140, 169), "nbest-viterbi -n 1"
    pipe(part(1, 139), f"train --recipe tree-kernels -o {tmp_path}")
    assert f1(pipe(dev, f"label -m {tmp_path}")) >= 76
    assert boundary_f1("mark-boundary") > boundary_f1()
