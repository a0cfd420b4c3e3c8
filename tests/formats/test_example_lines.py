"""The compiled scanner and tree reader against a plain reading, on seeded mutations.

FUZZ_ROUNDS=100000 NUMBA_BOUNDSCHECK=1 makes it a fuzzer; give that run its own NUMBA_CACHE_DIR.
"""

import os
import random
import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import numpy as np
from pytest import approx

from srltk.formats.tk_examples import parse_block
from srltk.kernels.examples import Examples
from srltk.runtime.errors import InputError
from srltk.svmlight.lines import example_lines
from support.svmlight import learn, own_folder, scores  # noqa: F401

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "3000"))
SEEDS = [
    b"+1 |BT| (S (NP (D a)(N b c)) (V (d))) |BT| |BT| (A # e) |ET| 3:1 1:-.5e1 |BV| 2:0 |EV| x",
    b"-0.5 qid:7 cost:2 1:1 20:2.5 # note",
    b"0 |BT| ( (\xe9 (a)(b) c)) |ET|",
]
PIECES = b"( ) |BT| |ET| |BV| |EV| | : # - . e 0 7 qid: cost: 1e40 99999999999".split()
PIECES += [b" ", b"\t", b"\n", b"\r", b"\0", b""]
BLANK, END = rb"[\x01- ]*", rb"(?![^\0- |#])"
NUMBER = rb"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,4})?)" + END


def mutated(text, chance):
    for _ in range(chance.randint(0, 3)):
        at = chance.randint(0, len(text))
        text = text[:at] + chance.choice(PIECES) + text[at + chance.choice([0, 0, 1, 3, 99]) :]
    return text


def plain_tree(text):
    stack = [[]]
    for label, word, close in re.findall(rb"(\([\0- ]*[^\0- ()]*)|([^\0- ()][^()]*)|(\))", text):
        assert len(stack) > 1 or (label and not stack[0])
        if label:
            stack.append([label[1:].lstrip(bytes(range(33)))])
        else:
            node = stack.pop() if close else [word.rstrip(bytes(range(33)))]
            stack[-1].append(node)
    assert len(stack) == 1
    return stack[0][0] if stack[0] else None


def plain_example(line):
    def take(pattern):
        nonlocal line
        match = re.match(BLANK + pattern, line, re.DOTALL)
        line = line[match.end() :] if match else line
        return match

    def number(text, largest=np.inf):
        assert abs(float(text)) < largest
        return float(text)

    label = take(NUMBER)
    assert label
    trees, vectors = [], []
    while not take(rb"(#|\Z)"):
        if not trees and not vectors and (match := take(rb"\|BT\|(.*?)\|ET\|")):
            trees = list(map(plain_tree, match[1].split(b"|BT|")))
        elif match := take(b"cost:" + NUMBER):
            assert number(match[1]) >= 0
        elif not take(rb"qid:\d{1,18}" + END):
            vectors = vectors or [{}]
            if take(rb"\|EV\|"):
                break
            if take(rb"\|BV\|"):
                vectors.append({})
                continue
            match = take(rb"(\d{1,18}):" + NUMBER)
            assert match and int(match[1]) not in (0, *vectors[-1])
            vectors[-1][int(match[1])] = approx(number(match[2], 3.4028235e38), rel=1e-6, abs=1e-37)
    return approx(number(label[1])), trees, [sorted(vector.items()) for vector in vectors]


def plain_reading(text):
    lines = [line for line in text.splitlines() if not re.match(BLANK + rb"(#|\Z)", line)]
    with suppress(AssertionError):
        return list(map(plain_example, lines))


def compiled_reading(text):
    def tree(node):
        return [e.forest.name(node), *map(tree, e.forest.children(node))] if node >= 0 else None

    with suppress(InputError):
        block = parse_block(text, "")
        e = Examples().plus_block(block)
        pairs = list(zip(e.vectors.columns.tolist(), e.vectors.values.tolist(), strict=True))
        vectors = [pairs[a:b] for a, b in pairwise(e.vectors.starts)]
        spans = zip(
            block.lines.labels, pairwise(e.tree_starts), pairwise(e.vector_starts), strict=True
        )
        return [(y, list(map(tree, e.roots[a:b])), vectors[c:d]) for y, (a, b), (c, d) in spans]


def test_lines_read_as_the_grammar_says():
    chance, accepted = random.Random(1), 0
    for _ in range(ROUNDS):
        text = mutated(b"\n".join(chance.sample(SEEDS, chance.randint(1, 2))), chance)
        expected = plain_reading(text)
        assert compiled_reading(text) == expected, text
        if expected:
            accepted += 1
            block = parse_block(text, "")
            written = example_lines(block.lines.labels, Examples().plus_block(block), "1.5")
            assert compiled_reading(b"".join(written)) == expected, text
    assert ROUNDS / 4 < accepted < ROUNDS * 3 / 4


def test_a_mutated_model_is_refused_or_gives_numbers():
    examples = b"\n".join(SEEDS[:2]) + b"\n-1 |BT| (A a) |ET|\n"
    learn("-t 5 -C +", examples)
    chance, model, accepted = random.Random(2), Path("model").read_bytes(), 0
    for _ in range(ROUNDS // 10):
        Path("model").write_bytes(mutated(model, chance))
        with suppress(InputError):
            assert np.isfinite(scores(examples)).all()
            accepted += 1
    assert ROUNDS / 40 < accepted < ROUNDS * 3 / 40
