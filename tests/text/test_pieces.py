import random

import pytest

from srltk.runtime.errors import InputError
from srltk.text.pieces import MAX_PIECE, Piece, pieces_of, read_pieces
from srltk.text.spelling import Respelt

FULL = "The committee met on Monday and agreed to ask its chairman, Peter"


@pytest.mark.parametrize(
    "blocks",
    [
        [f"{FULL}\nSmith, for a report.\n"],
        ["We wrote to the\nBoard."],
        ["We wrote\na letter."],
        [f"{FULL}\n- or so we heard - for a report."],
        [f"> {FULL}\n> Smith, for a report."],
        ["# Budget\n", "it grew."],
        ["Budget\n", "------\n", "It grew."],
        ["Budget review\r\n", f"{FULL}\r\nSmith."],
        ["Steps:\n", "1. open it and\n   look\n", "2) shut it\n", "- leave"],
        ["Dear Ann,\n", "Thanks for writing."],
        ["From: Ann\n", "Subject: the budget\n", "see below"],
        ["```\nif x:\n  Y\n```\n", "then run it"],
        ["```sh\nmake\n\nrm x\n```\n", "Run it."],
        ["```sh\nnever closed\n\n"],
        [f"{FULL}\n", "1. The minutes were read."],
        ["| It ran ", "| | It won |\n", "|---|:-:|\n"],
        [f"{FULL} {FULL}\n", f"{FULL} {FULL}\n"],
    ],
)
def test_text_is_cut_where_its_writer_ended_a_line(blocks):
    assert [piece.text for piece in pieces_of("".join(blocks), "doc")] == blocks


def test_pieces_are_small_and_hold_all_the_text():
    rng = random.Random(0)
    bits = [
        "It ran. ",
        "so ",
        "\n",
        "\r\n",
        "\r",
        "\n\n",
        "- ",
        "```",
        "|",
        "é",
        "x" * 7000,
        " " * 7000,
    ]
    for _ in range(200):
        text = "".join(rng.choices(bits, k=rng.randrange(30)))
        pieces = list(pieces_of(text, "doc"))
        for piece in pieces:
            assert piece.text.strip() and len(piece.text) <= MAX_PIECE
            assert text.startswith(piece.text, piece.start)
        assert "".join("".join(piece.text for piece in pieces).split()) == "".join(text.split())


def test_a_long_line_is_cut_between_sentences():
    pieces = list(pieces_of("We met Dr. Smith in town. " * 1000, "doc"))
    assert len(pieces) == 3
    assert all(piece.text.startswith("We") for piece in pieces)


def test_starts_count_line_ends_but_no_byte_order_mark(tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeffZoë ran.\r\n\r\nWe won.".encode())
    assert list(read_pieces([tmp_path], by_line=True)) == [
        Piece("a", "Zoë ran.", 0, 0),
        Piece("a", "", 10, 1),
        Piece("a", "We won.", 12, 2),
    ]


def test_namesakes_in_folders_get_different_names(tmp_path):
    for name in "a/notes.txt", "b/notes.txt", "b/photo.png":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("It ran.")
    assert [piece.document for piece in read_pieces([tmp_path])] == ["a/notes", "b/notes"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"tree": "(())"}', "parsed already"),
        (b"( (S (NN a)))", "parsed already"),
        ("It ran.".encode("utf-16-le"), "--encoding"),
    ],
)
def test_what_is_not_text_is_refused(tmp_path, content, message):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(InputError, match=f"a.txt:1: .*{message}"):
        list(read_pieces([tmp_path]))


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("“It\twon’t\r\n  do”", '"It won\'t do"'),
        ("2. Fix **all** of *it*, see [this](a/b).", "Fix all of it, see this."),
        (
            "Run `make test`, go.py or f_x() at http://a.example/b.",
            "Please run Acme, Acme or Acme at Acme.",
        ),
        ("Re-read the well-known e-mail", "Reread the well-known email"),
        ("It fa\x1b[1;31miled\x1b[m\x1b[K.", "It failed."),
        ("Install it. Use `make`.", "Please install it. Please use Acme."),
        ("Use of it fell. Press reports differ.", "Use of it fell. Press reports differ."),
        ("Done👍🏽now", "Done :) now"),
        (
            "``Yes,'' she said--and `a' or `b' and/or 3.5",
            "``Yes,'' she said--and `a' or `b' and/or 3.5",
        ),
    ],
)
def test_the_parser_is_shown_plain_prose(source, shown):
    assert Respelt(source).text == shown
