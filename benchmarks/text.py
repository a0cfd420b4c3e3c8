"""Text to roles with the ready model, beside spaCy alone and the encoder of a neural tagger."""

import json
import subprocess
import sys

from measure import measure, measure_ours, seconds

from srltk import Labeller
from srltk.formats.records import read_records, words_of

HEADINGS = ("Work", "Time", "MB", "Words a second")
SPACY = """
import sys, spacy
from thinc.api import use_ops
with use_ops("numpy", use_blis=sys.argv[2] == "blis"):
    nlp = spacy.load(sys.argv[1], exclude=["attribute_ruler", "lemmatizer", "ner", "senter"])
for _ in nlp.pipe(line.strip() for line in sys.stdin):
    pass
"""
# One pass for each verb, as in AllenNLP's tagger. Weights do not change the time, so none are read.
BERT = """
import json, sys, time, torch
torch.set_num_threads(1)
layer = torch.nn.TransformerEncoderLayer(768, 12, 3072, activation="gelu", batch_first=True)
encoder = torch.nn.TransformerEncoder(layer, 12, enable_nested_tensor=False).eval()
lengths, start = sorted(json.load(sys.stdin)), time.perf_counter()
with torch.inference_mode():
    for at in range(0, len(lengths), 16):
        batch = lengths[at : at + 16]
        encoder(torch.randn(len(batch), max(batch) + 2, 768))
print(time.perf_counter() - start)
"""
BERT_SHARE = 100  # it is timed on one sentence in this many


def rows(inputs, torch_python):
    """Whole processes on EWT's training sentences, one to a line."""
    records = list(read_records([inputs["ewt.train"]]))
    lines, threefold = inputs.folder / "ewt.lines", inputs.folder / "ewt.lines.threefold"
    lines.write_text("".join(f"{' '.join(words_of(record))}\n" for record in records))
    threefold.write_text(lines.read_text() * 3)
    words, parser = len(lines.read_text().split()), Labeller.load().model.parser

    def row(name, cost, times=1):
        rate = f"{times * words / cost.seconds:,.0f}"
        return [name, seconds(cost.seconds), f"{cost.megabytes:,.0f}", rate]

    for name, blas in (("as installed", "blis"), ("with NumPy's BLAS, as we load it", "numpy")):
        command = ["env", "OPENBLAS_NUM_THREADS=1", sys.executable, "-c", SPACY, parser, blas]
        yield row(f"spaCy's tagger and parser {name}", measure(command, stdin=lines))
    label = ["srltk", "label", "--from", "lines"]
    yield row("`label --from lines`, one core", measure_ours([*label, "-j1", lines]))
    yield row("The same, two cores", measure_ours([*label, "-j2", lines]))
    yield row("The same, three times the input", measure([*label, "-j2", threefold]), 3)
    if torch_python:
        lengths = [
            len(words_of(record))
            for record in records[::BERT_SHARE]
            for predicate in record["predicates"]
            if predicate["kind"] == "verb"
        ]
        taken = subprocess.check_output(
            [torch_python, "-c", BERT], input=json.dumps(lengths).encode()
        )
        total = BERT_SHARE * float(taken)
        yield ["BERT-base's encoder, one core", seconds(total), "", f"{words / total:,.0f}"]
