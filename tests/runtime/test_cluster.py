"""Dask, job arrays and shared machines."""
# ruff: noqa: F811  (fixtures are imported)

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from itertools import count, islice
from operator import add, getitem
from pathlib import Path

import pytest

import srltk as package
from srltk.cli import streaming
from srltk.runtime.errors import InputError
from srltk.runtime.threads import cpu_quotas
from srltk.runtime.workers import LOCAL
from support.commands import SRLTK, TEST, TRAIN, model, pipe, questions, srltk  # noqa: F401

ARRAY_SCRIPT = Path(__file__).parents[2] / "bin/label-array.sbatch"
SHORT = "".join(TEST.splitlines(keepends=True)[:7])
WORKER = """
import asyncio, sys, distributed

async def main():
    async with distributed.Worker(sys.argv[1], host="127.0.0.1", nthreads=1,
                                  dashboard_address="127.0.0.1:0") as worker:
        await worker.finished()

asyncio.run(main())
"""


class Dask:
    """A scheduler on loopback, whose workers are processes that can be killed."""

    def __init__(self):
        distributed = pytest.importorskip("distributed")
        self.local = distributed.LocalCluster(
            n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        )
        self.address, self.processes = self.local.scheduler_address, []
        self.client = distributed.Client(self.address, set_as_default=False)

    def fill(self):
        self.processes = [process for process in self.processes if process.poll() is None]
        while len(self.processes) < 2:
            command = [sys.executable, "-c", WORKER, self.address]
            self.processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        self.client.wait_for_workers(2, timeout=120)

    @contextmanager
    def killing_a_busy_worker(self):
        """Kill the first worker that is handed a piece of work."""
        from distributed import SchedulerPlugin

        self.fill()
        pids, scheduler = self.client.run(os.getpid), self.local.scheduler
        killed = []

        class Killer(SchedulerPlugin):
            def transition(self, key, start, finish, *_, **__):
                if finish == "processing" and not killed:
                    killed.append(pids[scheduler.tasks[key].processing_on.address])
                    os.kill(killed[0], signal.SIGKILL)

        scheduler.add_plugin(Killer(), name="killer")
        yield
        scheduler.remove_plugin("killer")
        assert [process.wait() for process in self.processes if process.pid in killed] == [-9]
        assert not [name for name in scheduler.worker_plugins if name.startswith("srltk")]

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self.client.close()
        self.local.close()


@pytest.fixture(scope="module")
def dask():
    cluster = Dask()
    yield cluster
    cluster.close()


def test_label_survives_a_killed_worker(dask, model, monkeypatch):
    local = pipe(TEST, f"label -m {model}")
    monkeypatch.setattr(streaming, "BATCH", 5)
    with dask.killing_a_busy_worker():
        assert pipe(TEST, f"label -m {model} --scheduler {dask.address}") == local


def test_train_survives_a_killed_worker(dask, model, tmp_path):
    with dask.killing_a_busy_worker():
        pipe(TRAIN, f"train -o {tmp_path} --scheduler {dask.address}")
    assert (tmp_path / "model.zip").read_bytes() == (model / "model.zip").read_bytes()


@pytest.mark.parametrize("kernel", ["sst", "ptk"])
def test_cross_validation_is_the_same_on_a_cluster(dask, tmp_path, kernel):
    command = f"train-svm --tree-kernel {kernel} --folds 3 -o {tmp_path}"
    local = pipe(questions(), f"{command}/local -j1")
    dask.fill()
    assert pipe(questions(), f"{command}/far --scheduler {dask.address}") == local
    assert (tmp_path / "far").read_bytes() == (tmp_path / "local").read_bytes()


def test_parse_is_the_same_on_a_cluster(dask, parser):
    command = f"parse --from jsonl --parser {parser}"
    dask.fill()
    assert pipe(SHORT, f"{command} --scheduler {dask.address}") == pipe(SHORT, command)


def test_a_workers_fault_names_the_line(dask, model):
    dask.fill()
    with pytest.raises(InputError, match=r"^stdin:8: "):
        pipe(SHORT + "{}", f"label -m {model} --scheduler {dask.address}")


def test_work_in_flight_is_bounded_and_nothing_listens(dask):
    import psutil

    from srltk.runtime.cluster import connect

    def listening():
        return {c.laddr for c in psutil.Process().net_connections() if c.status == "LISTEN"}

    dask.fill()
    before, unfinished = listening(), []
    with connect(dask.address) as cluster:
        for workers in (cluster, LOCAL):
            items = count()
            results = workers.map(add, 100, items)
            unfinished.append(results)
            assert list(islice(results, 20)) == list(range(100, 120))
            assert next(items) <= 20 + 2 * max(2, os.cpu_count())
            assert listening() == before
        assert list(cluster.map(getitem, {(len, "a"): 1}, [(len, "a")])) == [1]
    assert not [name for name in dask.local.scheduler.worker_plugins if name.startswith("srltk")]


def test_paused_workers_are_reported_and_waited_for(dask, monkeypatch):
    from srltk.runtime import cluster

    def set_status(name):
        def change(dask_worker):
            dask_worker.memory_manager.memory_pause_fraction = False  # or it would resume by itself
            dask_worker.status = type(dask_worker.status)[name]

        dask.client.run(change)

    def note(message):
        notes.append(message)
        set_status("running")

    notes = []
    monkeypatch.setattr(cluster, "WATCH_SECONDS", 0.1)
    monkeypatch.setattr(cluster, "note", note)
    dask.fill()
    set_status("paused")
    with cluster.connect(dask.address) as far:
        assert list(far.map(add, 1, [2, 3])) == [3, 4]
    assert ["paused for lack of memory" in message for message in notes] == [True]


def test_a_scheduler_that_is_not_there_or_goes_away(monkeypatch):
    dask = Dask()
    from srltk.runtime import cluster

    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as silent:
        closed.bind(("127.0.0.1", 0))
        ports = (each.getsockname()[1] for each in (closed, silent))
        for address in (*(f"127.0.0.1:{port}" for port in ports), "", "nonsense://"):
            with pytest.raises(InputError, match="scheduler"):
                srltk("label", "-m", "unused", "--scheduler", address)
    with pytest.raises(InputError, match="lost the Dask"), cluster.connect(dask.address) as far:
        threading.Timer(0.5, dask.close).start()
        list(far.map(add, 1, [2]))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "srltk.runtime.cluster", raising=False)
    with pytest.raises(InputError, match=r"srltk\[dask\]"):
        srltk("label", "-m", "unused", "--scheduler", "unused")


def test_shards_of_every_stage_join_into_the_whole(model):
    text = pipe(SHORT, "convert --to brackets")
    stages = "extract-ast", "mark-boundary", "extract-features", "classify", "nbest-viterbi"
    for stage in ("find-predicates", *stages, "rerank", "label"):
        command = f"{stage} -m {model}"
        shards = [pipe(text, f"{command} --shard {at}/3") for at in (1, 2, 3)]
        text = pipe(text, command)
        assert all(shards)
        assert "".join(shards) == text


def test_the_slurm_array(model, tmp_path):
    def script(*arguments, **variables):
        path = {"PATH": f"{SRLTK.parent}{os.pathsep}{os.environ['PATH']}"}
        command = [ARRAY_SCRIPT, "2", tmp_path / "my pieces", *arguments]
        return subprocess.run(
            command, env=os.environ | path | variables, capture_output=True, text=True
        )

    source = tmp_path / "my input.jsonl"
    source.write_text(SHORT)
    assert script("-m", model, source, SLURM_ARRAY_TASK_ID="2").returncode == 0
    early = script()
    assert (early.returncode, early.stdout) == (1, "")
    assert early.stderr.endswith("--array=1\n")
    assert script("-m", model, source, SLURM_ARRAY_TASK_ID="1").returncode == 0
    assert script().stdout == pipe(SHORT, f"label -m {model}")
    source.write_text(SHORT + "{")  # the same name, but the old pieces are not of this input
    assert script("-m", model, source, SLURM_ARRAY_TASK_ID="2").returncode == 1
    stale = script()
    assert (stale.returncode, stale.stdout) == (1, "")
    assert stale.stderr.endswith("--array=1,2\n")


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, [2]),
        ("0::/jobs/7", {"jobs/7/cpu.max": "max 100000", "jobs/cpu.max": "50000 100000"}, [1]),
        ("3:cpuset:/\n2:cpu,cpuacct:/docker/7", {"cpu,cpuacct/cpu.cfs_quota_us": "300"}, [3]),
        ("2:cpu,cpuacct:/", {"cpu,cpuacct/cpu.cfs_quota_us": "-1"}, []),
    ],
)
def test_a_cpu_quota_is_read(tmp_path, groups, files, cores):
    fixed = {"../../../proc/self/cgroup": groups, "cpu,cpuacct/cpu.cfs_period_us": "100"}
    for name, text in (files | fixed).items():
        path = (tmp_path / "sys/fs/cgroup" / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n")
    assert cpu_quotas(str(tmp_path)) == cores


# The smallest use of a compiled function, because compiling is slow.
COMPILE = """
import numpy as np
from srltk.kernels.numbering import distinct
print(distinct(np.array([7, 3, 7]))[0].tolist())
"""


def python(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def test_an_install_and_a_home_that_cannot_be_written(tmp_path):
    """Files stand where folders would have to be made, which stops even root."""
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(package.__file__).parent, tmp_path / "srltk", ignore=ignored)
    for module in (tmp_path / "srltk").rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    (tmp_path / "home").touch()
    kept = {k: v for k, v in os.environ.items() if k not in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}
    out, err = python(COMPILE, cwd=tmp_path, env=kept | {"HOME": f"{tmp_path}/home"}).communicate()
    assert out == "[7, 3]\n"
    assert "set NUMBA_CACHE_DIR" in err


def test_eight_jobs_race_to_fill_an_empty_cache(tmp_path):
    race = """
import os, sys
import srltk.kernels.numbering

children = []
for _ in range(8):
    if not (pid := os.fork()):
        break
    children.append(pid)
else:
    sys.exit(any([os.waitpid(pid, 0)[1] for pid in children]))
"""
    warm = "import numba; numba.njit(lambda: 0)()"  # so that the jobs share Numba's own start-up
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    for compiles in (True, False):
        jobs = python(warm + race + COMPILE, env=environment)
        out, err = jobs.communicate()
        assert (jobs.returncode, out.count("[7, 3]")) == (0, 8), err
        assert ("compiling" in err) == compiles


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_one_cpu_of_a_node_and_then_a_fork(model):
    job = f"""
import json, os, sys
from srltk.api.labeller import Labeller
from srltk.runtime.threads import core_count

labeller, records = Labeller.load({str(model)!r}), [json.loads(line) for line in sys.stdin]
before = labeller.label(records)
if os.fork():
    sys.exit(os.wait()[1] > 0)
assert labeller.label(records) == before
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
print(core_count(), labeller.label(records) == before)
"""
    out, err = python(job, stdin=subprocess.PIPE).communicate(TEST, timeout=300)
    assert out == "1 True\n", err
