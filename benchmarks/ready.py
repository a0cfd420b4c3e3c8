"""How accurate the ready model is, where it errs, and what corrections add.

python benchmarks/ready.py --data DATA --work FOLDER --split dev [--ud FOLDER] [--corrections]
"""

import argparse
import os
import random
import re
import shutil
import subprocess
from collections import Counter
from itertools import accumulate
from pathlib import Path

import numpy as np
import orjson
from inputs import Inputs

from srltk import Labeller
from srltk.formats.corpora.frame_examples import read_frame_examples
from srltk.formats.records import dump_record, read_records, words_of
from srltk.ready.home import home
from srltk.scoring.counts import Counts, count_arguments, score_records
from srltk.srl.candidates.gold import gold_labelling
from srltk.srl.records.annotated import named_predicates
from srltk.syntax.tree import unescape

FRAMES, EWT = "corpora/propbank-frames-3.4.0.zip", "corpora/ewt/train.conll.gz"
QUOTE = 6  # words in a row that a sentence shares with one of the frames' examples


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="as for SRLTK_TEST_DATA")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--ud", type=Path, help="UD_English-EWT, for its running text")
    parser.add_argument("--corrections", action="store_true", help="run setup four more times")
    arguments = parser.parse_args()
    inputs, split = Inputs(arguments.data.resolve(), arguments.work.resolve()), arguments.split
    if arguments.corrections:
        corrections(inputs)
    else:
        scores(inputs, split, arguments.ud)


def scores(inputs, split, ud):
    gold = inputs[f"ewt.{split}"]
    for name, path in {
        "EWT, the parser's trees": parsed(gold),
        "EWT, gold trees": gold,
        "WSJ verbs, the parser's trees": unquoted(inputs, split),
    }.items():
        records = run("label", path)
        print(f"{name}: {len(records):,} sentences, F1 {score_records(records).overall.f1:.2f}")
        print(f"  {dict(causes(records, run('extract-ast', '-m', home(), path)))}")
        print(f"  calibration error of probability and confidence: {calibration(records)}")
    if ud:
        from_text(read_records([gold]), ud / f"en_ewt-ud-{split}.conllu")


def run(*arguments):
    return list(map(orjson.loads, subprocess.check_output(["srltk", *arguments]).splitlines()))


def saved(path, records):
    path.write_bytes(b"".join(map(dump_record, records)))
    return path


def parsed(path):
    records = run("parse", "--from", "jsonl", "--parser", Labeller.load().model.parser, path)
    return saved(path.with_name(f"{path.name}.parsed"), records)


def unquoted(inputs, split):
    """WSJ sentences that the model has not seen among the frames, with today's name for AM-PNC."""

    def runs(record):
        words = re.findall(r"[a-z0-9]+", " ".join(words_of(record)).lower())
        return set(zip(*(words[at:] for at in range(QUOTE)), strict=False))

    quoted = set().union(*map(runs, read_frame_examples(inputs.data / FRAMES)))
    kept = [each for each in read_records([inputs[f"wsj.{split}"]]) if not runs(each) & quoted]
    path = saved(inputs.folder / f"unquoted.{split}", kept)
    path.write_bytes(path.read_bytes().replace(b"AM-PNC", b"AM-PRP"))
    return parsed(path)


def causes(labelled, with_candidates):
    found = Counter()
    for row, offered in zip(*map(named_predicates, (labelled, with_candidates)), strict=True):
        tree, nodes = row.sentence.tree, {each["node"] for each in offered.fields["candidates"]}
        roles = {str(each["spans"]): each["role"] for each in row.fields["arguments"]}
        learnt = gold_labelling(row)
        for argument in row.gold:
            tokens = {token for span in argument["spans"] for token in range(*span)}
            own = [node for node in learnt if tree.starts[node] in tokens]
            if role := roles.pop(str(argument["spans"]), None):
                found["correct" if role == argument["role"] else "wrong role"] += 1
            elif sum(tree.ends[node] - tree.starts[node] for node in own) != len(tokens):
                found["no node"] += 1
            else:
                found["not chosen" if nodes.issuperset(own) else "pruned"] += 1
        found["false spans"] += len(roles)
    return found


def calibration(records):
    """The mean gap between what was claimed and how often it held, over ten bins."""
    arguments, answers = [], []
    for predicate in (each for record in records for each in record["predicates"]):
        gold, given = predicate["gold"], predicate["arguments"]
        arguments += [(one["probability"], count_arguments(gold, [one]).correct) for one in given]
        is_right = count_arguments(gold, given).correct == len(gold) == len(given)
        answers.append((predicate["confidence"], is_right))
    return [
        round(float(abs(np.bincount((p * 9.999).astype(int), p - held)).sum() / len(p)), 3)
        for p, held in map(np.transpose, (arguments, answers))
    ]


def from_text(gold, conllu):
    """Whole documents, with places counted in characters that are not blank."""
    pieces = re.findall(r"^# (newdoc|newpar|text = (.*))", conllu.read_text("utf-8"), re.M)
    text = "".join(f"{sentence} " if sentence else "\n\n" for _, sentence in pieces)
    solid, before = "".join(text.split()), [0, *accumulate(not c.isspace() for c in text)]
    expected, predicates, covered, cuts = set(), set(), set(), [0]
    for record in gold:
        words = ["".join(unescape(word).split()) for word in words_of(record)]
        if (start := solid.find("".join(words), cuts[-1])) < 0:
            continue
        cuts = list(accumulate(map(len, words), initial=start))
        covered.update(range(start, cuts[-1]))
        for each in record["predicates"]:
            predicates.add(at := cuts[each["token"]])
            for argument in each["gold"]:
                spans = tuple((cuts[a], cuts[b]) for a, b in argument["spans"])
                expected.add((at, argument["role"], spans))
    given, found = set(), set()
    for record in Labeller.load().label_text(text):
        for each in record["predicates"]:
            if (at := before[each["characters"][0][0]]) in covered:
                found.add(at)
                for argument in each["arguments"]:
                    spans = tuple((before[a], before[b]) for a, b in argument["characters"])
                    given.add((at, argument["role"], spans))
    print(f"EWT as running text, {len(covered) / len(solid):.1%} of it aligned:")
    print(f"  F1 of arguments {f1(expected, given):.2f}, predicates {f1(predicates, found):.2f}")


def f1(expected, given):
    correct = len(expected & given)
    return Counts(correct, len(given) - correct, len(expected) - correct).f1


def corrections(inputs):
    """The sample's annotation stands in for a user's corrections, and dev and test for the rest."""
    pool, work = unquoted(inputs, "train"), inputs.folder
    others = read_records([unquoted(inputs, split) for split in ("dev", "test")])
    held_out = saved(work / "held-out", others)
    before, labelled = saved(work / "before", run("label", held_out)), run("label", pool)
    saved(work / "pool", labelled)
    setup = ["srltk", "setup", "--parser", Labeller.load().model.parser]
    setup += ["--ewt", inputs.data / EWT, "--frames", inputs.data / FRAMES]
    os.environ["SRLTK_HOME"] = str(shutil.copytree(home(), work / "home", dirs_exist_ok=True))
    for size in (100, 500):
        for how, chosen in {
            "by confidence": run("convert", "--least-confident", str(size), work / "pool"),
            "at random": random.Random(0).sample([r for r in labelled if r["predicates"]], size),
        }.items():
            subprocess.run([*setup, saved(work / "corrected", chosen)], check=True)
            count = sum(len(record["predicates"]) for record in chosen)
            print(f"{size} sentences {how}, with {count:,} predicates", flush=True)
            after = saved(work / "after", run("label", held_out))
            subprocess.run(["srltk", "eval-conll", after, "--compare", before], check=True)


if __name__ == "__main__":
    main()
