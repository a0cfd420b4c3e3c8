"""How much memory a cache may take."""

import math
import re
from contextlib import suppress
from pathlib import Path

import numpy as np


def affordable_bytes(wanted: int) -> int:
    """As many as are wanted, or else half of what the machine and this process's limits leave."""
    size = int(min(2 * wanted, _unused_by_machine(), _unused_by_job()))
    while size > 0:
        with suppress(MemoryError):  # as under `ulimit -v`; pages cost nothing until written to
            return len(np.empty(size, np.uint8)) // 2
        size = size * 3 // 4
    return 0


def _unused_by_machine() -> float:
    with suppress(OSError):
        if found := re.search(r"MemAvailable: +(\d+) kB", Path("/proc/meminfo").read_text()):
            return 1024 * int(found[1])
    return math.inf


def _unused_by_job(
    membership: Path = Path("/proc/self/cgroup"), top: Path = Path("/sys/fs/cgroup")
) -> float:
    """Containers and batch systems set a limit on a control group, or on one above it."""
    unused = math.inf
    with suppress(OSError):
        own = Path(membership.read_text().rpartition("::/")[2].strip())
        for group in (own, *own.parents):
            with suppress(OSError, ValueError):  # the limit may be the word "max"
                limit = int((top / group / "memory.max").read_text())
                _, used, *_ = (top / group / "memory.stat").read_text().split()  # files aside
                unused = min(unused, limit - int(used))
    return unused
