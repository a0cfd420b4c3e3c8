"""Signals, full disks, broken pipes, damaged models and the limits."""
# ruff: noqa: F811  (fixtures are imported)

import io
import json
import os
import random
import resource
import signal
import subprocess
import time
import zipfile
from contextlib import suppress

import numpy as np
import pytest

from srltk.formats.files import write_items
from srltk.formats.registry import WRITERS
from srltk.runtime.errors import InputError
from srltk.runtime.threads import thread_limit
from srltk.runtime.workers import LOCAL
from srltk.srl.model import Model, Pipeline
from srltk.srl.records.example_lines import candidate_lines
from srltk.srl.records.limits import MAX_LEVELS
from support.commands import SRLTK, TEST, TRAIN, lines, model, pipe, questions, records, srltk  # noqa: F401


def capped(limit, size):
    return lambda: resource.setrlimit(limit, (size, size))


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 143)]
)
def test_a_signal_while_writing_leaves_the_old_file(tmp_path, number, status):
    target = tmp_path / "out"
    target.write_text("old")
    with subprocess.Popen(
        [SRLTK, "extract-ast", "-o", target],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as stage:
        stage.stdin.write(TRAIN.encode() * 5)
        stage.stdin.flush()
        while stage.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".*")):
            time.sleep(0.01)
        stage.send_signal(number)
        assert (stage.wait(), stage.stderr.read().strip()) == (status, b"")
    assert target.read_text() == "old"
    assert number == signal.SIGKILL or list(tmp_path.iterdir()) == [target]


@pytest.mark.parametrize(
    ("command", "name"),
    [("extract-ast", "out"), ("extract-ast", "out.gz"), ("train-svm", "model")],
)
def test_a_full_disk_leaves_the_old_file(run, tmp_path, command, name):
    target = tmp_path / name
    text = questions() if command == "train-svm" else TEST
    pipe(text, f"{command} -o {target}")  # which also leaves nothing to compile
    target.write_text("old")
    full = capped(resource.RLIMIT_FSIZE, 500)
    result = run("srltk", command, "-o", target, stdin=text, status=1, preexec_fn=full)
    assert result.stderr == f"srltk: {target}: File too large\n"
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_standard_output_is_one_line():
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [SRLTK, "extract-ast"], input=TEST, stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (result.returncode, result.stderr) == (1, "srltk: No space left on device\n")


def test_a_closed_pipe_ends_quietly_and_leaves_no_worker(model, tmp_path):
    source = tmp_path / "long.jsonl"
    source.write_text(TEST + '{"tree": "(())"}\n' * 5000)
    with subprocess.Popen(
        [SRLTK, "label", "-j2", "-m", model, source], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as stage:
        stage.stdout.close()
        assert stage.stderr.read() == b""  # which ends only when every worker has
    assert stage.returncode == 141


def test_a_killed_worker_is_reported():
    token = thread_limit.set(2)
    with pytest.raises(InputError, match="a worker was killed"):
        list(LOCAL.map(lambda _, __: os.kill(os.getpid(), signal.SIGKILL), None, range(4)))
    thread_limit.reset(token)


def written_before_dying(items, capfdbinary):
    def dying():
        yield from items
        raise MemoryError

    with suppress(MemoryError):
        write_items("-", dying())
    return capfdbinary.readouterr().out


@pytest.mark.parametrize("name", ["jsonl", "brackets", "props", "conll2005", "conll2012"])
def test_a_writer_that_dies_leaves_what_no_reader_takes(name, capfdbinary):
    plain = {"id": "a:0", "tree": "(NP (NN Tea))", "predicates": []}
    listed = [*records(TEST)[:2], plain]
    for count in (1, 2, 3):
        text = written_before_dying(WRITERS[name](listed[:count]), capfdbinary)
        with pytest.raises(InputError, match=r"^stdin:\d+"):
            pipe(text, f"convert --from {name}")


@pytest.mark.parametrize("task", ["boundary", "role"])
@pytest.mark.parametrize("dropped", ["structure", "features"])
def test_example_lines_that_are_cut_off_train_nothing(task, dropped, capfdbinary, tmp_path):
    listed = records(pipe(TEST, "extract-ast", "extract-features"))[:3]
    for predicate in (predicate for record in listed for predicate in record["predicates"]):
        del predicate["prepared"][dropped]
    items = candidate_lines(Model([Pipeline()]), task, None, listed)
    with pytest.raises(InputError, match=r"^stdin:\d+"):
        pipe(written_before_dying(items, capfdbinary), f"train-svm -o {tmp_path}/m")


@pytest.mark.parametrize("text", ["", "\n", TEST + "{"], ids=["empty", "blank", "cut"])
@pytest.mark.parametrize(
    "command",
    ["train", "train-svm", "train-svm --task rerank", "train-maxent --task role", "eval-conll"],
)
def test_no_model_or_score_comes_of_empty_or_cut_input(command, text, tmp_path):
    with pytest.raises(InputError, match=r"nothing to|cut off|this is a record|a line starts"):
        pipe(text, f"{command} -o {tmp_path}/out")
    assert not list(tmp_path.iterdir())


def test_an_output_that_is_also_the_input(model, tmp_path):
    path = tmp_path / "data.jsonl"
    path.write_text(TEST)
    for command in (
        "train-svm --task role",
        "train-maxent --task role",
        "extract-ast --shard 1/2",
        f"label -m {model} --shard 1/2",
    ):
        with pytest.raises(InputError, match="also the input"):
            pipe("", f"{command} {path} -o {tmp_path}/./data.jsonl")
    srltk("label", "-m", model, path, "-o", path)
    assert path.read_text() == srltk("label", "-m", model, stdin=TEST)


def rewritten(source, target, name, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for member in old.namelist():
            new.writestr(member, (change if member == name else bytes)(old.read(member)))
    return target


def test_newer_formats_are_refused(model, tmp_path):
    def newer(manifest):
        return json.dumps(json.loads(manifest) | {"format": 99})

    path = rewritten(model / "model.zip", tmp_path / "new", "manifest.json", newer)
    with pytest.raises(InputError, match="new: model format 99 needs a newer srltk"):
        Model.load(path)
    with pytest.raises(InputError, match="stdin:1: record format 99 needs a newer srltk"):
        pipe('{"format": 99, "tree": "(())"}', "extract-ast")


def test_a_damaged_model_is_refused_or_unharmed(tmp_path):
    path, rng = tmp_path / "broken", random.Random(0)
    pipe(TEST, "extract-ast", f"train-svm -j1 --task role -o {path}")
    whole = path.read_bytes()
    damaged = [whole[: rng.randrange(len(whole))] for _ in range(20)] + [b""]
    for _ in range(300):  # the zip's directory is at its end, and has no checksum
        flipped = bytearray(whole)
        flipped[-rng.randint(1, rng.choice([600, len(whole)]))] ^= 1 << rng.randrange(8)
        damaged.append(flipped)
    for content in damaged:
        path.write_bytes(content)
        try:
            Model.load(path).save(path)
        except InputError as error:
            assert str(error).startswith(f"{path}: ")
        else:
            assert path.read_bytes() == whole


def test_an_array_that_claims_a_trillion_numbers(model, tmp_path):
    header = io.BytesIO()
    claim = {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
    np.lib.format.write_array_header_1_0(header, claim)
    path = rewritten(model / "model.zip", tmp_path / "huge", "0.npy", lambda _: header.getvalue())
    with pytest.raises(InputError, match="huge: the model is damaged"):
        Model.load(path)


def deep(levels):
    return "(VP (VB go) " * (levels - 1) + "(VB go)" + ")" * (levels - 1)


def wide(words):
    return f"(S{' (VB go)' * words})"


@pytest.mark.parametrize(
    ("tree", "what"),
    [
        (deep(20_000), "nodes"),
        (wide(20_000), "nodes"),
        (deep(201), "levels"),
        (wide(501), "children"),
        (wide(400), "pairs"),
    ],
    ids=["very deep", "very wide", "deep", "wide", "busy"],
)
def test_a_sentence_past_the_limits_is_refused(model, tree, what, tmp_path):
    with pytest.raises(InputError, match=rf"stdin:2: the tree has [\d,]+ {what}.* limit"):
        pipe(f"(())\n{tree}", f"label -m {model}")
    found = records(pipe(tree, "find-predicates"))[0]
    for predicate in found["predicates"]:
        predicate["gold"] = []
    for command in ("extract-ast", f"train -o {tmp_path}"):
        with pytest.raises(InputError, match=r"stdin:1: the tree has .* limit"):
            pipe(lines([found]), command)


def test_sentences_at_the_limits_are_labelled_under_a_memory_cap(model, run):
    given = [
        {"tree": deep(MAX_LEVELS), "predicates": [{"token": 0}, {"token": MAX_LEVELS - 1}]},
        {"tree": wide(500), "predicates": [{"token": 250}]},
    ]
    cap = capped(resource.RLIMIT_AS, 2 * 2**30)
    result = run("srltk", "label", "-j1", "-m", model, stdin=lines(given), preexec_fn=cap)
    assert all("arguments" in p for record in records(result.stdout) for p in record["predicates"])
