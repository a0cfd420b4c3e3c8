"""Greedy forward selection, and the checkpoints that let it resume."""

import pytest

from srltk.experiments import selection
from srltk.experiments.phases import identification
from srltk.experiments.tables import predicates_of
from srltk.learn.selection import forward_selection
from srltk.runtime.checkpoints import Checkpoints
from srltk.runtime.errors import InputError
from srltk.srl.records.reading import read_probabilities
from support.commands import TEST, TRAIN, pipe, records, srltk


def selected(worth, start=("s",)):
    def scores_of(sets):
        return [worth.get("".join(sorted(names)), 0) for names in sets]

    return [("".join(names), score) for names, score in forward_selection(start, "sabc", scores_of)]


def test_each_round_keeps_the_best_feature_until_none_helps():
    worth = {"s": 1, "as": 2, "bs": 3, "cs": 2, "abs": 2, "bcs": 4, "abcs": 4}
    assert selected(worth) == [("s", 1), ("sb", 3), ("sbc", 4)]


def test_the_first_of_equals_wins_and_selection_ends_when_none_is_left():
    worth = {"s": 1, "as": 2, "bs": 2, "abs": 3, "acs": 3, "abcs": 4}
    assert selected(worth) == [("s", 1), ("sa", 2), ("sab", 3), ("sabc", 4)]


class Squares:
    def __init__(self, dying_at=None):
        self.dying_at, self.done = dying_at, []

    def square(self, number):
        if number == self.dying_at:
            raise KeyboardInterrupt
        self.done.append(number)
        return number, number**2

    def map(self, function, shared, items):
        return (function(shared, item) for item in items)

    def run(self, folder, *inputs):
        results = Checkpoints(folder, *inputs).map(Squares.square, self, [1, 2, 3], workers=self)
        assert results == [[1, 1], [2, 4], [3, 9]]
        return self.done


def test_a_restart_does_only_what_is_left(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        Squares(dying_at=3).run(tmp_path, "input")
    assert Squares().run(tmp_path, "input") == [3]
    assert Squares().run(tmp_path, "input") == []
    assert Squares().run(tmp_path, "changed input") == [1, 2, 3]


def test_a_damaged_step_is_redone(tmp_path):
    Squares().run(tmp_path)
    step = next(tmp_path.glob("*/*.json"))
    step.write_bytes(step.read_bytes()[:-1])
    assert len(Squares().run(tmp_path)) == 1


@pytest.fixture
def select(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train").write_text(TRAIN)
    (tmp_path / "dev").write_text(TEST)

    def select(task, start, candidates, *options):
        arguments = ["--task", task, "--start", start, "--candidates", candidates, *options]
        return srltk("select-features", "--train=train", "--dev=dev", *arguments).split()

    return select


def scores_kept(tmp_path):
    return [float(path.read_text()) for path in tmp_path.glob("srltk-checkpoints/*/*.json")]


def test_the_chosen_features_feed_the_stages_and_score_as_they_did(select, tmp_path):
    select("boundary", "b3", "b19,b5,n1,a1", "-o", "chosen", "-j1")
    assert (tmp_path / "chosen").read_text().split()[:2] == ["b3", "b5"]
    stages = ("extract-ast", "extract-features --set chosen")
    pipe(TRAIN, *stages, "train-maxent --task boundary --features chosen -o model")
    scored = records(pipe(TEST, *stages, "classify -m model"))
    assert identification(read_probabilities(predicates_of(scored))).f1 == max(
        scores_kept(tmp_path)
    )


def test_neighbours_are_candidates_for_roles(select, tmp_path):
    select("role", "b3,b4,b5,b6", "n2", "-j1")
    assert len(set(scores_kept(tmp_path))) == 2


@pytest.mark.parametrize("task", ["boundary", "role"])
def test_the_choice_is_the_same_on_two_cores(select, task):
    arguments = (task, "b3", "b1,b4,b5")
    assert select(*arguments, "-j2", "--checkpoints=other") == select(*arguments, "-j1")


def test_only_the_same_inputs_resume(select, tmp_path, monkeypatch):
    arguments = ("boundary", "b3", "b4,b5", "-j1")
    expected = select(*arguments)
    monkeypatch.setattr(selection, "train_local", lambda *_: 1 / 0)
    assert select(*arguments) == expected
    with pytest.raises(ZeroDivisionError):
        select(*arguments, "--cost=2")
    (tmp_path / "dev").write_text(TEST.replace("A0", "A3", 1))
    with pytest.raises(ZeroDivisionError):
        select(*arguments)


def test_faults_are_named(select, tmp_path):
    with pytest.raises(InputError, match="--start needs a feature"):
        select("role", "n1", "b3")
    with pytest.raises(InputError, match="also the input"):
        select("role", "b3", "b4", "-o", "dev")
    (tmp_path / "dev").write_text(TEST.replace('"gold"', '"arguments"'))
    with pytest.raises(InputError, match="dev: nothing to learn from"):
        select("role", "b3", "b4")
