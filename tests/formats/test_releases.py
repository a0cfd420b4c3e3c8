"""Frames and dictionaries from releases, and the corpora that NLTK distributes."""

import json
import shutil

import nltk
import pytest

from srltk.formats.corpora.nltk_corpus import fetch_nltk_corpus
from srltk.formats.lexicon import read_lexicon
from srltk.runtime.errors import InputError

FILES = {
    "treebank/combined/a.mrg": "( (S (NP (NN Pilot)) (VP (VBZ flies))) )",
    "propbank/prop.txt": "a.mrg 0 1 gold fly.01 ----- 0:1-ARG0 1:0-rel",
    "propbank/frames/fly.xml": """<!DOCTYPE frameset SYSTEM "frameset.dtd"><frameset>
        <!-- <roleset id="fly.09"> -->
        <roleset id="fly.01" vncls="11.5-1 -"><roles>
          <role n="0" descr="pilot &amp;
            crew"><vnrole vncls="51.3" vntheta="agent"/></role><role n="m" f="loc" descr="path"/>
        </roles><example><text>an example</text></example></roleset></frameset>""",
    "nombank.1.0/nombank.1.0": "a.mrg 0 0 pilot 01 0:0-rel 0:0-ARG0",
    "nombank.1.0/frames/pilot.xml": """<frameset><roleset id="pilot.01" source="verb-fly.01">
        <roles><role n="1" descr="craft"/></roles></roleset></frameset>""",
    "nombank.1.0/nombank-morph.dict.1.0": "pilot pilot pilots test-pilot\npilots pilots\n\nace\n",
    "nombank.1.0/NOMLEX-plus-clean.1.0": """(NOM :ORTH "pilot"\n :NOM-TYPE ((SUBJECT)))\n"""
    """(RELATIONAL :ORTH "pilot"\n :NOM-TYPE ((SUBJECT :REF T)))\n""",
    "unified/frames/fly.xml": """<frameset><roleset id="fly.01">
        <aliases><alias pos="v">fly</alias><alias pos="n">flight</alias></aliases>
        <roles><role n="0" f="PAG" descr="pilot"/><role n="1" f="PPT" descr="cargo"><rolelinks>
          <rolelink class="Motion" resource="FrameNet">mover</rolelink>
          <rolelink class="drive-11.5" resource="VerbNet">theme</rolelink>
        </rolelinks></role></roles></roleset></frameset>""",
}


@pytest.fixture
def corpora(tmp_path):
    for name, text in FILES.items():
        path = tmp_path / "corpora" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "corpora"


def test_propbank_frames(corpora):
    roles = {
        "A0": {"description": "pilot & crew", "theta": "Agent"},
        "AM-LOC": {"description": "path", "theta": "LOC"},
    }
    assert read_lexicon([corpora / "propbank"]) == {
        "frames": {"verb": {"fly.01": {"sense": "", "roles": roles, "classes": ["11.5-1", "51.3"]}}}
    }


def test_nombank_frames_and_dictionaries(corpora, tmp_path):
    roles = {"A1": {"description": "craft", "theta": ""}}
    zipped = shutil.make_archive(tmp_path / "release", "zip", corpora, "nombank.1.0")
    assert read_lexicon([zipped]) == {
        "frames": {
            "noun": {"pilot.01": {"sense": "", "roles": roles, "classes": [], "source": "fly.01"}}
        },
        "morphology": {"pilot": "pilot", "pilots": "pilot", "test-pilot": "pilot", "ace": "ace"},
        "nomlex": {"pilot": ["SUBJECT", "NOM", "RELATIONAL"]},
    }


def test_unified_frames(corpora):
    frames = read_lexicon([corpora / "unified"])["frames"]
    fly = frames["verb"]["fly.01"]
    assert [role["theta"] for role in fly["roles"].values()] == ["PAG", "Theme"]
    assert fly["classes"] == ["11.5"]
    assert frames["noun"] == {"fly.01": fly | {"source": "fly.01", "words": ["flight"]}}


def test_what_is_not_a_release_is_refused(corpora):
    for name in ("treebank", "propbank/prop.txt"):
        with pytest.raises(InputError, match="not a folder or zip with"):
            read_lexicon([corpora / name])
    with pytest.raises(FileNotFoundError):
        read_lexicon([corpora / "absent"])
    (corpora / "propbank/frames/bad.xml").write_text('<roleset id="a.01"><roles></roleset>')
    with pytest.raises(InputError, match=r"bad\.xml: a roleset is broken XML"):
        read_lexicon([corpora / "propbank"])


def test_real_releases(shared):
    folder = shared / "corpora/nltk_data/corpora"
    lexicon = read_lexicon([folder / "propbank.zip", folder / "nombank.1.0.zip"])
    classes = [lexicon["nomlex"][noun][0] for noun in ("replacement", "employer", "employee")]
    assert classes == ["VERB-NOM", "SUBJECT", "OBJECT"]
    assert "PARTITIVE" in lexicon["nomlex"]["variety"]
    assert lexicon["morphology"]["healthcare"] == "care"
    assert lexicon["frames"]["noun"]["replacement.01"]["source"] == "replace.01"
    assert {"perc-sign.01", "oneslashonezeroth.01"} <= lexicon["frames"]["noun"].keys()
    assert list(lexicon["frames"]["verb"]["replace.01"]["roles"]) == ["A0", "A1", "A2"]
    assert json.loads(json.dumps(lexicon)) == lexicon


def test_only_missing_packages_are_downloaded(corpora, monkeypatch, capsys):
    def download(package, **_):
        (corpora / "elsewhere").rename(corpora / package)

    (corpora / "propbank").rename(corpora / "elsewhere")
    monkeypatch.setattr(nltk.data, "path", [corpora.parent])
    monkeypatch.setattr(nltk, "download", download)
    (record,), releases = fetch_nltk_corpus()
    assert [predicate["kind"] for predicate in record["predicates"]] == ["noun", "verb"]
    assert releases == [corpora / "propbank", corpora / "nombank.1.0"]
    assert "non-commercial" in capsys.readouterr().err


def test_offline_it_says_what_to_download(tmp_path, monkeypatch):
    def no_network(*_, **__):
        raise OSError("no network")

    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(nltk.downloader.Downloader, "_update_index", no_network)
    with pytest.raises(InputError, match=r"no network.* treebank propbank nombank\.1\.0"):
        fetch_nltk_corpus()


def test_a_whole_zip_wins_over_a_half_unzipped_folder(corpora, monkeypatch, capsys):
    shutil.make_archive(corpora / "treebank", "zip", corpora, "treebank")
    (corpora / "treebank/combined/a.mrg").write_text("")
    monkeypatch.setattr(nltk.data, "path", [corpora.parent])
    assert len(fetch_nltk_corpus()[0]) == 1
    assert "has only 1 of NLTK's 3,914 sentences" in capsys.readouterr().err
