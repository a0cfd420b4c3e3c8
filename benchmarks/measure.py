"""Running a whole process and measuring it."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

LAUNCHER = Path(__file__).with_name("launch.py")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(command, stdin=os.devnull, stdout=os.devnull, fresh=None):
    """`fresh` is a file to remove first, because a perceptron would go on from it."""
    if fresh:
        fresh.unlink(missing_ok=True)
    with open(stdin, "rb") as source, open(stdout, "wb") as sink, TemporaryFile() as report:
        launch = [sys.executable, "-S", LAUNCHER, str(report.fileno()), *command]
        subprocess.run(launch, stdin=source, stdout=sink, pass_fds=[report.fileno()], check=True)
        report.seek(0)
        return Cost(*map(float, report.read().split()))


def measure_peer(program, arguments, folder):
    """Run `program ARGUMENTS OUTPUT` and give its cost and output.

    The original takes most of an hour on the long rows, so a run is kept in `folder` and used
    again for as long as the program, its flags and the bytes of its inputs are the same.
    """
    digest = hashlib.sha256()
    for part in (program, *arguments):
        digest.update(part.read_bytes() if isinstance(part, Path) else part.encode())
    output = folder / f"peer-{digest.hexdigest()[:16]}"
    kept = output.with_suffix(".json")
    if not kept.exists():
        kept.write_text(json.dumps(measure([program, *arguments, output], fresh=output)))
    return Cost(*json.loads(kept.read_text())), output


def measure_ours(command, **streams):
    """The median of three short runs or one long one, after a run that may have had to compile."""
    runs = 1 if measure(command, **streams).seconds > 20 else 3
    return sorted(measure(command, **streams) for _ in range(runs))[runs // 2]


def seconds(value):
    return f"{value:,.0f} s" if value >= 100 else f"{value:.3g} s"


def ratio(value):
    return f"{value:,.0f}x" if value >= 10 else f"{value:.2g}x"
