"""The example sentences in propbank-frames. Each is annotated for just one of its predicates."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from srltk.formats.brackets import flat_tree
from srltk.formats.corpora.props_columns import join_pieces
from srltk.formats.files import FilePath
from srltk.formats.records import Record
from srltk.formats.releases import members
from srltk.formats.roles import normal_role
from srltk.runtime.errors import InputError

_TRACE = re.compile(r"\*|\[|^0$|^-NONE-$")
_ROLE = re.compile(r"([CR]-)?ARG([0-6A]|M-[A-Z]{3})")


def read_frame_examples(release: FilePath) -> Iterator[Record]:
    """With flat trees, for a parser to replace. Those whose offsets do not fit are left out."""
    for member in members(release, lambda name: name.endswith(".xml"), "frame files (.xml)"):
        with member.open() as stream:
            try:
                frameset = fromstring(stream.read())
            except ParseError as error:
                raise InputError(f"{member.path}: broken XML ({error})") from None
        for roleset in frameset.iter("roleset"):
            for number, example in enumerate(roleset.iter("example")):
                if record := _record(example, roleset.get("id", "")):
                    yield {"id": f"{roleset.get('id')}:{number}"} | record


def _record(example: Element, roleset: str) -> Record | None:
    words, relation = example.findtext("text", "").split(), example.find("propbank/rel")
    if relation is None or any(map(_TRACE.search, words)):
        return None
    try:
        tokens = sorted(map(int, relation.get("relloc", "").split()))
        pieces = [
            (int(each.get("start", "")), int(each.get("end", "")) + 1, each)
            for each in example.iterfind("propbank/arg")
            if not each.get("type", "").startswith("LINK")
        ]
    except ValueError:
        return None
    fits = all(
        0 <= start < end <= len(words)
        and "".join(words[start:end]) == "".join((each.text or "").split())
        and _ROLE.fullmatch(each.get("type", ""))
        for start, end, each in pieces
    )
    if not (fits and pieces and tokens and 0 <= tokens[0] <= tokens[-1] < len(words)):
        return None
    labelled = sorted(
        (start, end, normal_role(each.get("type", ""))) for start, end, each in pieces
    )
    arguments = join_pieces((role, start, end) for start, end, role in labelled)
    predicate = {
        "token": tokens[0],
        "lemma": roleset.rpartition(".")[0].partition("_")[0],
        "gold_roleset": roleset,
        "gold_predicate_spans": [[token, token + 1] for token in tokens],
        "gold": [{"role": role, "spans": list(map(list, spans))} for role, spans in arguments],
    }
    return {"tree": flat_tree(words), "gold_partial": True, "predicates": [predicate]}
