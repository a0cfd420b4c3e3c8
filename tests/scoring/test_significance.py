import json
import random

import pytest
from scipy.stats import chi2_contingency

from srltk.scoring.counts import Counts, Scores, Tally
from srltk.scoring.significance import chi_square, compare
from support.commands import srltk


def tally(correct):
    return Tally(1, 0, ["A0"] * correct, [("A0", "A1")] * (3 - correct))


def system(accuracy, seed, sentences=200):
    rng = random.Random(seed)
    return [tally(sum(rng.random() < accuracy for _ in range(3))) for _ in range(sentences)]


def test_chi_square_agrees_with_scipy():
    expected = chi2_contingency([[80, 20], [65, 36]], correction=False)
    found = chi_square(Counts(80, 15, 25), Counts(65, 32, 40))
    assert found == pytest.approx((expected.statistic, expected.pvalue))


def test_a_system_does_not_differ_from_itself():
    for test in compare(system(0.8, 0), system(0.8, 0), samples=200).values():
        assert (test.difference, test.interval) == (0, (0, 0))
        assert test.bootstrap_p == test.chi_square_p == 1


def test_bootstrap_agrees_with_resampling_the_tallies():
    first, second = system(0.8, 1, 60), system(0.72, 2, 60)
    rng = random.Random(0)
    observed = Scores(first).overall.f1 - Scores(second).overall.f1
    differences = []
    for _ in range(2000):
        ours, theirs = zip(*rng.choices(list(zip(first, second, strict=True)), k=60), strict=True)
        differences.append(Scores(ours).overall.f1 - Scores(theirs).overall.f1)
    differences.sort()
    p = sum(abs(difference - observed) >= abs(observed) for difference in differences) / 2000
    test = compare(first, second)["overall"]
    assert test.bootstrap_p == pytest.approx(p, abs=0.04)
    assert test.interval == pytest.approx((differences[50], differences[-50]), abs=1.2)


def test_the_seed_fixes_the_result():
    systems = system(0.8, 1), system(0.78, 2)
    assert compare(*systems, 300, seed=1) == compare(*systems, 300, seed=1)
    assert compare(*systems, 300, seed=1) != compare(*systems, 300, seed=2)


def test_comparing_two_files(tmp_path):
    good, bad = tmp_path / "good", tmp_path / "bad"
    good.write_text("go (V*)\n- (A0*)\n\n" * 40)
    bad.write_text("go (V*)\n- (A0*)\n\ngo (V*)\n- (A1*)\n\n" * 20)
    arguments = ["eval-conll", str(good), str(good), "--compare", str(bad)]
    tests = json.loads(srltk(*arguments, "--json"))["comparison"]
    assert tests["identification"]["bootstrap_p"] == 1
    assert tests["overall"]["difference"] == 50
    assert max(tests["overall"]["bootstrap_p"], tests["overall"]["chi_square_p"]) < 0.001
    assert "overall   100.00   50.00  +50.00" in srltk(*arguments)
