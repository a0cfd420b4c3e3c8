"""The benchmarks' input files, made from the real corpora on first use and then kept."""

import gzip
import lzma
import random
import re
import shlex
import subprocess
from itertools import islice
from pathlib import Path

WSJ_SPLITS = {"train": "wsj_0001-wsj_0139", "dev": "wsj_0140-wsj_0169", "test": "wsj_0170-wsj_0199"}
NOISE = 0.05  # the share of labels that are flipped in a noisy input
# Sentences of 30 words or more, variants of each, and the shares of words and tags that change.
VARIANTS = {"v50": (60, 50, 0.1, 0), "v100": (30, 100, 0.05, 0.3), "v24": (150, 24, 0.2, 0.1)}
MARKED = "srltk extract-ast | srltk mark-boundary"

# From a split's records to example lines.
KINDS = {
    "boundary": f"{MARKED} --to tk",
    "boundary-flat": f"{MARKED} | srltk extract-features --set standard --to tk",
    "role": f"{MARKED} --to tk --task role --role A1",
    "pairs": f"{MARKED} | srltk classify -m tree-kernels | srltk nbest-viterbi --to tk",
}


class Inputs:
    """`inputs["wsj-boundary.20000"]` is the start of `inputs["wsj-boundary.train"]`."""

    def __init__(self, data: Path, folder: Path):
        self.data, self.folder = data, folder
        self.nltk = data / "corpora/nltk_data/corpora"

    def __getitem__(self, name):
        path = self.folder / name
        if not path.exists():
            draft = path.with_name(f"{name}.draft")
            self._make(name, draft)
            draft.rename(path)
        return path

    def _make(self, name, path):
        stem, _, part = name.rpartition(".")
        corpus, _, kind = stem.partition("-")
        if name == "tree-kernels":  # trained on dev, so the training split is new to it
            self._run(f"srltk train --recipe tree-kernels -o {path.name}", "wsj.dev")
        elif part.isdigit():
            with open(self[f"{stem}.train"], "rb") as lines:
                path.write_bytes(b"".join(islice(lines, int(part))))
        elif part == "tenfold":
            path.write_bytes(self[f"{stem}.train"].read_bytes() * 10)
        elif part == "probe":  # unseen lines on which two models' scores are compared
            with open(self[f"{stem}.dev"], "rb") as lines:
                path.write_bytes(b"".join(islice(lines, 2000)))
        elif corpus == "wild":
            path.symlink_to(
                self.data / f"svm-light-tk/wild/data/{kind}.{part.replace('dev', 'test')}"
            )
        elif corpus == "stress":
            path.write_bytes(
                lzma.decompress((self.data / "stress/near-duplicates.tk.xz").read_bytes())
            )
        elif corpus == "questions":
            file = f"{'train_5500' if part == 'train' else 'TREC_10'}.coarse.klp.gz"
            lines = gzip.decompress((self.data / "corpora/questions" / file).read_bytes())
            one_tree = rb" .*\|BT:%b(\|.*?\|ET\|).*" % kind.encode()
            path.write_bytes(re.sub(one_tree, rb" |BT\1", lines))
        elif kind.endswith(("-shuffled", "-noisy")):
            source, _, change = stem.rpartition("-")
            lines = self[f"{source}.{part}"].read_bytes().splitlines(keepends=True)
            generator = random.Random(0)
            if change == "shuffled":
                generator.shuffle(lines)
            else:
                lines = [_flipped(line) if generator.random() < NOISE else line for line in lines]
            path.write_bytes(b"".join(lines))
        elif kind in VARIANTS:
            path.write_text("".join(_variants(self[f"{corpus}.train"], part, *VARIANTS[kind])))
        elif corpus == "all":
            with open(path, "wb") as joined:
                for each in ("wsj", "nom", "ewt"):
                    for split in WSJ_SPLITS:
                        joined.write(self[f"{each}-{kind}.{split}"].read_bytes())
        elif not kind:
            self._run(f"srltk convert {self._source(corpus, part)} > {path.name}")
        elif kind in KINDS:
            if kind == "pairs":
                self["tree-kernels"]
            self._run(f"{KINDS[kind]} > {path.name}", f"{corpus}.{part}")
        else:
            source, change = _DERIVED[kind]
            with open(self[f"{corpus}{source}.{part}"], encoding="utf-8") as lines:
                path.write_text("".join(map(change, range(10**9), lines)), encoding="utf-8")

    def _source(self, corpus, split):
        if corpus == "ewt":
            return shlex.join(["--from", "conll2012", f"{self.data}/corpora/ewt/{split}.conll.gz"])
        name, release = {"wsj": ("propbank", "propbank"), "nom": ("nombank", "nombank.1.0")}[corpus]
        trees, documents = f"{self.nltk}/treebank", WSJ_SPLITS[split]
        options = ["--from", name, "--treebank", trees, "--documents", documents]
        return shlex.join([*options, f"{self.nltk}/{release}.zip"])

    def _run(self, pipe, source=None):
        command = f"cat {self[source].name} | {pipe}" if source else pipe
        subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=self.folder, check=True)


def _tree(record):
    return re.search(r'"tree":"(.*?\))","', record)[1]


def _sentence(_, record):
    """A whole sentence's tree, and whether it has a temporal modifier."""
    return f"{'+1' if 'AM-TMP' in record else '-1'} |BT| {_tree(record)} |ET|\n"


def _genre(_, record):
    """A whole sentence's tree, and whether it is from EWT's answers and reviews."""
    is_informal = re.search(r'"id":"\d', record)
    return f"{'+1' if is_informal else '-1'} |BT| {_tree(record)} |ET|\n"


def _variants(records, seed, sentences, each, word_share, tag_share):
    """Near-identical trees, with labels at random."""
    generator, leaf = random.Random(seed), re.compile(r"\(([^\s()]+) ([^\s()]+)\)")
    trees = list(map(_tree, records.read_text(encoding="utf-8").splitlines()))
    pool = [found for tree in trees[:2000] for found in leaf.findall(tree)]

    def changed(found):
        if generator.random() >= word_share:
            return found[0]
        tag, word = generator.choice(pool)
        return f"({tag if generator.random() < tag_share else found[1]} {word})"

    long = [tree for tree in trees if len(leaf.findall(tree)) >= 30]
    for tree in random.Random(0).sample(long, sentences):
        for _ in range(each):
            yield f"{generator.choice(('+1', '-1'))} |BT| {leaf.sub(changed, tree)} |ET|\n"


def _flipped(line):
    label, rest = line.split(b" ", 1)
    return b"%+d %b" % (-int(label), rest)


def _tags(_, line):
    """The same example as a sequence of tags."""
    tags = re.findall(r"\((\S+) [^()]+\)", line)
    return f"{line.split()[0]} |BT| (X {''.join(f'({tag})' for tag in tags)}) |ET|\n"


def _vector(_, line):
    """Only the vector, with few enough indices for the original's dense weights."""
    indices = sorted({int(index) % 100_003 + 1 for index in re.findall(r" (\d+):1(?= )", line)})
    return f"{line.split()[0]} {' '.join(f'{index}:1' for index in indices)}\n"


# A kind of input, the kind that it is made from, and how each numbered line changes.
_DERIVED = {
    "bare": ("", lambda _, record: f"{_tree(record)}\n"),
    "sentences": ("", _sentence),
    "genre": ("", _genre),
    "tags": ("-boundary", _tags),
    "vectors": ("-boundary-flat", _vector),
    "unlabelled": ("-boundary", lambda number, line: line if number % 50 else f"0{line[2:]}"),
}
