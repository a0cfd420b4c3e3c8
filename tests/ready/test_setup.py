"""From nothing to roles in a user's own text, with a real parser and a server on loopback."""

import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from srltk import Labeller
from srltk.ready import building
from srltk.ready.sources import FRAMES, Source
from srltk.runtime.errors import InputError
from support.commands import TRAIN, pipe, predicates, records, srltk

FRAMESET = """<frameset><roleset id="open.01" name="unshut"><alias pos="v">open</alias>
<role n="0" f="PAG" descr="opener"/><role n="1" f="PPT" descr="thing opened"/>
<example><text>They opened it and left .</text><propbank><rel relloc="1">opened</rel>
<arg type="ARG0" start="0" end="0">They</arg><arg type="ARG1" start="2" end="2">it</arg>
</propbank></example></roleset></frameset>"""
NOTES = (
    "\ufeff# Minutes\r\n\r\nThe cook opened the\r\nwindow. She didn’t sell the “old” boat 🚤.\r\n"
    "\r\n- Ann\tread https://example.org/a_(b) yesterday\r\n"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its folder, and the paths that it has been asked for."""
    folder, asked = tmp_path_factory.mktemp("server"), []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

        def log_error(self, *_):
            pass

    httpd = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    threading.Thread(target=httpd.serve_forever, daemon=True).start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SRLTK_MIRROR", f"http://127.0.0.1:{httpd.server_port}")
        patch.setenv("no_proxy", "127.0.0.1")
        yield folder, asked
    httpd.shutdown()


def served(server, name, files):
    """A source whose zip the server has."""
    for path, text in files.items():
        (server[0] / name).mkdir(exist_ok=True)
        (server[0] / name / path).write_text(text)
    zipped = shutil.make_archive(server[0] / f"open/{name}/archive/c0ffee", "zip", server[0], name)
    source = Source(f"open/{name}", "c0ffee", r"\.xml$", "")
    return source._replace(digest=source.digest_of(zipped))


@pytest.fixture(scope="module")
def home(server, parser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    (folder / "sample.jsonl").write_text(TRAIN)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SRLTK_HOME", str(folder))
        patch.setattr(building, "FRAMES", served(server, "frames", {"open.xml": FRAMESET}))
        srltk("setup", "-j1", "--parser", parser, "--ewt", folder / "sample.jsonl")
        yield folder


def test_a_download_is_checked_and_made_once(server, tmp_path):
    source, asked = served(server, "small", {"a.xml": "<a/>"}), server[1]
    for wrong, cause in (({"digest": "0"}, "not those of that commit"), ({"commit": "x"}, "404")):
        with pytest.raises(InputError, match=f"{cause}.*--frames"):
            source._replace(**wrong).fetch(tmp_path)
        assert list(tmp_path.iterdir()) == []
    asked.clear()
    assert source.fetch(tmp_path) == source.fetch(tmp_path)
    assert asked == ["/open/small/archive/c0ffee.zip"]


def test_the_pinned_frames_are_the_published_ones(shared):
    assert FRAMES.digest_of(shared / "corpora/propbank-frames-3.4.0.zip") == FRAMES.digest


def test_a_missing_pipeline_is_left_to_spacys_downloader(monkeypatch, tmp_path):
    def offline(command, **_):
        assert command[1:] == ["-m", "spacy", "download", "en_absent"]
        return subprocess.CompletedProcess(command, 1, "", "no route")

    monkeypatch.setenv("SRLTK_HOME", str(tmp_path))
    monkeypatch.setattr(subprocess, "run", offline)
    with pytest.raises(InputError, match=r"no route.*--parser"):
        srltk("setup", "--parser", "en_absent")
    with pytest.raises(InputError, match="run 'srltk setup'"):
        srltk("label", stdin="(NN x)")


def test_every_answer_leads_back_to_the_text(home, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "notes.txt").write_bytes(NOTES.encode())
    (tmp_path / "empty.txt").touch()
    labelled = srltk("label", "--from", "text", tmp_path)
    text, ids = NOTES[1:], [record["id"] for record in records(labelled)]
    assert len(set(ids)) == len(ids) == 8
    assert labelled == pipe(
        "", f"parse --parser {Labeller.load().model.parser} --split {tmp_path}", "label"
    )
    for record in records(labelled):
        assert text[record["start"] :].startswith(record["text"])
    arguments = [argument for each in predicates(labelled) for argument in each["arguments"]]
    for argument in arguments:
        assert (
            " ".join(text[start:end] for start, end in argument["characters"]) == argument["text"]
        )
    assert {"the\r\nwindow", "n’t", "Ann"} <= {argument["text"] for argument in arguments}


def test_people_read_their_own_words_and_what_they_mean(home):
    assert pipe("The cook opened the window.\n\n", "label --from lines --to readable") == (
        "[A0 opener: The cook] [V opened] [A1 thing opened: the window].\n\n"
    )
    with pytest.raises(InputError, match="--from text"):
        pipe("The cook opened the window.\n", "label")


def test_a_sentence_that_is_too_long_keeps_its_place_and_text(home):
    long = "run and " * 240 + "stop"
    first, skipped, last = records(pipe(f"We left.\n{long}\nWe left.\n", "label --from lines"))
    assert (skipped["text"], bool(skipped["skipped_because"])) == (long, True)
    assert first["predicates"][0]["lemma"] == last["predicates"][0]["lemma"] == "leave"


def test_an_example_of_the_frames_does_not_hide_its_other_verbs(home):
    found = predicates(pipe("They opened it and left.", "label --from text"))
    assert [predicate["lemma"] for predicate in found] == ["open", "leave"]


def test_python_gives_the_commands_answers(home):
    labeller = Labeller.load()
    answers = labeller.label_text(NOTES[1:])
    assert [r["predicates"] for r in answers] == [
        r["predicates"] for r in records(pipe(NOTES, "label --from text"))
    ]
    assert [r["id"] for r in labeller.label_text(["We left.", "", "We came."])] == ["0:0", "2:0"]


def test_the_spacy_component_gives_spans_in_any_process(home, parser):
    import spacy

    nlp = spacy.load(parser, exclude=["ner"])
    nlp.add_pipe("srltk")
    texts = ["It rained.  The cook opened the window.", "", "\n"] * 2
    for docs in (map(nlp, texts), nlp.pipe(texts, n_process=2, batch_size=2)):
        first, empty, blank, *_ = docs
        opened = first._.propositions[-1]
        assert (opened.predicate.text, opened.sense) == ("opened", "unshut")
        assert [(a.span.text, a.span.label_, a.meaning) for a in opened.arguments] == [
            ("The cook", "A0", "opener"),
            ("the window", "A1", "thing opened"),
        ]
        assert empty._.propositions == blank._.propositions == []


def test_corrections_are_learnt_without_parsing_again(home, parser, tmp_path, monkeypatch):
    text = "".join(f"The {who} zorbed the gate.\n" for who in ("cook", "boy", "nurse", "pilot"))
    table = pipe(text, "label --from lines --to csv")
    (tmp_path / "fixed.csv").write_text(table.replace(",A1,", ",A3,"))
    shutil.copytree(home, tmp_path / "home")
    monkeypatch.setenv("SRLTK_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(building, "orjson", None)  # which a step of parsing would need
    srltk(
        "setup", "-j1", "--parser", parser, "--ewt", home / "sample.jsonl", tmp_path / "fixed.csv"
    )
    assert "[A3 " in pipe("The judge zorbed the gate.", "label --from text --to readable")
