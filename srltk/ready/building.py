"""Making the ready model: get a parser and the data, parse the data, and train.

It learns from the parser's trees and from half of the treebank's own, which is enough for one
model to serve every parser.
"""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path

import orjson

from srltk.formats.corpora.conll2012 import read_conll2012
from srltk.formats.corpora.ewt import read_ewt
from srltk.formats.corpora.frame_examples import read_frame_examples
from srltk.formats.files import FilePath, read_lines
from srltk.formats.records import Record
from srltk.formats.releases import file_name, is_release
from srltk.formats.spreadsheet import read_csv
from srltk.ready.sources import FRAMES, HELD_OUT_EXAMPLES, ROLES, WORDS
from srltk.runtime.checkpoints import Checkpoints
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note
from srltk.runtime.threads import slices
from srltk.runtime.workers import Workers
from srltk.srl.lexicon import build_lexicon
from srltk.srl.model import Model
from srltk.srl.records.annotated import read_annotated
from srltk.srl.training import train
from srltk.text.parser import Parser
from srltk.text.pipeline import unload

_SENTENCES_IN_STEP = 500
_LONGEST_EXAMPLE = 30  # words: a longer one costs more to parse and learn, for one predicate


def build(
    home: Path,
    parser: str,
    ewt: FilePath | None,
    frames: FilePath | None,
    own: list[list[Record]],
    workers: Workers,
) -> Model:
    """`own` are the user's annotated files. Downloads and parses are kept in `home`."""
    reader = _installed(parser)
    downloads = home / "downloads"
    frames = frames or FRAMES.fetch(downloads)
    if ewt:
        treebank = read_training_file(ewt)
    else:
        treebank = list(read_ewt([ROLES.fetch(downloads), WORDS.fetch(downloads)], "train"))
    lexicon = build_lexicon([frames])
    examples = [
        each
        for each in read_frame_examples(frames)
        if each["id"] not in HELD_OUT_EXAMPLES and each["tree"].count("(XX ") <= _LONGEST_EXAMPLE
    ]
    note(f"parsing {len(treebank) + len(examples) + sum(map(len, own)):,} sentences")
    parsed = [
        _reparsed(reader, records, home / "parses" / name, workers)
        for name, records in {"treebank": treebank, "examples": examples}.items()
    ]
    corrected = list(map(reader.reparse, own))
    unload()
    note("training")
    model = train([treebank[::2], *parsed, *corrected], lexicon, None, workers, wants_lexicon=False)
    return replace(model, parser=reader.name)


def read_training_file(path: FilePath, encoding: str = "utf-8") -> list[Record]:
    """Records, a corrected CSV file, or columns with their words filled in."""
    if file_name(os.fspath(path)).lower().endswith((".csv", ".tsv")):
        records = list(read_csv([path], encoding))
    else:
        lines = () if is_release(path) else (line.strip() for _, line in read_lines(path, encoding))
        is_json = next(filter(None, lines), "").startswith("{")
        records = read_annotated(path, encoding) if is_json else [*read_conll2012([path], encoding)]
    if not records:
        raise InputError(f"{path}: there is nothing to learn from")
    return records


def _installed(name: str) -> Parser:
    """A folder is remembered by its full path, and a missing pipeline is got as spaCy gets it."""
    if os.path.isdir(name):
        name = os.path.abspath(name)
    elif name.isidentifier() and find_spec("spacy") and not find_spec(name):
        note(f"installing {name}")
        command = [sys.executable, "-m", "spacy", "download", name]
        if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
            cause = (done.stderr + done.stdout).strip().rpartition("\n")[2]
            raise InputError(
                f"'python -m spacy download {name}' failed ({cause}); "
                "offline, name a pipeline's folder with --parser"
            )
        invalidate_caches()
    Parser(name).load()
    return Parser(name)


def _reparsed(
    parser: Parser, records: list[Record], folder: Path, workers: Workers
) -> list[Record]:
    checkpoints = Checkpoints(folder, parser.load().meta, records)
    for stale in set(folder.iterdir()) - {checkpoints.folder}:
        shutil.rmtree(stale)
    steps = [(each.start, each.stop) for each in slices(len(records), _SENTENCES_IN_STEP)]
    done = checkpoints.map(_parse_step, (parser, records), steps, workers)
    return [record for step in done for record in step]


def _parse_step(shared: tuple[Parser, list[Record]], step: tuple[int, int]) -> list[Record]:
    parser, records = shared
    return parser.reparse(orjson.loads(orjson.dumps(records[slice(*step)])))
