import pytest

from srltk.formats.roles import normal_role


@pytest.mark.parametrize(
    ("given", "role"),
    [
        ("ARG0", "A0"),
        ("a0", "A0"),
        ("Arg2-to", "A2"),
        ("ArgM-tmp", "AM-TMP"),
        ("R-ARG0", "R-A0"),
        ("support", "Support"),
        ("Agent", "Agent"),
    ],
)
def test_roles_have_one_spelling(given, role, capsys):
    assert normal_role(given) == role
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("slip", ["AO", "ARG-0", "AM_TMP", "B-A0"])
def test_a_near_miss_is_kept_with_one_warning(slip, capsys):
    normal_role.cache_clear()
    assert normal_role(slip) == normal_role(slip) == slip
    assert capsys.readouterr().err.count("is it a slip") == 1
