import subprocess
import sys

import pytest

from srltk.runtime import memory


def test_a_modest_wish_is_granted():
    assert memory.affordable_bytes(10**6) == 10**6


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the limit")
def test_a_limit_on_address_space_leaves_room_for_the_rest():
    program = (
        "import resource; from srltk.runtime.memory import affordable_bytes;"
        "resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)); print(affordable_bytes(2**33))"
    )
    assert 0 < int(subprocess.check_output([sys.executable, "-c", program])) < 2**30


def test_the_tightest_control_group_counts(tmp_path):
    (tmp_path / "membership").write_text("0::/job/step\n")
    for group, limit, used in (("job", 5000, 1200), ("job/step", "max", 700)):
        (tmp_path / group).mkdir()
        (tmp_path / group / "memory.max").write_text(f"{limit}\n")
        (tmp_path / group / "memory.stat").write_text(f"anon {used}\nfile 3000\n")
    assert memory._unused_by_job(tmp_path / "membership", tmp_path) == 3800
