"""The lines that start a model file: a version, then one value a line, each before a comment."""

import math
import os
import re
from itertools import islice
from typing import Any, NamedTuple

from srltk.runtime.errors import InputError
from srltk.svmlight.flags import KernelFlags

SIGNATURE = "SVM-light Version V5.01-TK-"
_COUNTS = {
    "highest_index": "highest feature index ",
    "documents": "number of training documents ",
    "support_plus_one": "number of support vectors plus 1 ",
    "threshold": "threshold b, each following line is a SV (starting with alpha*y)",
}
_COMMENTS = {flag: f"kernel parameter -{flag} " for flag in KernelFlags._fields} | _COUNTS
_COMMENTS["t"] = "kernel type"
_FIELDS = {
    "1.2": [field for field in _COMMENTS if field not in ("M", "U")],
    "1.5": [field for field in _COMMENTS if field != "D"],
}
_LINE = re.compile(rb"\s*(\S[^\r\n]*)")
_DIALECT_NOTE = re.compile(r"\(dialect (1\.5|1\.5-rer)\)")


class Header(NamedTuple):
    version: str  # 1.5-rer calls itself 1.5
    flags: KernelFlags
    highest_index: int = 0
    documents: int = 0
    support_plus_one: int = 1
    threshold: float = 0.0
    noted_dialect: str | None = None  # ours, in a comment, where nothing else would tell

    def text(self) -> bytes:
        values = self.flags._asdict() | self._asdict()
        lines = [SIGNATURE + self.version]
        for field in _FIELDS[self.version]:
            line = f"{_value_text(field, values[field])}# {_COMMENTS[field]}"
            if field == "highest_index" and self.noted_dialect:
                line += f"(dialect {self.noted_dialect}) "
            lines.append(line)
        return os.fsencode("\n".join(lines) + "\n")


def _value_text(field: str, value: Any) -> str:
    if not isinstance(value, float):
        return value if field == "u" else f"{value} "
    text = f"{value:f}" if field in ("D", "M") else f"{value + 0.0:.8g}"
    return f"{text if field == 'threshold' or float(text) == value else value} "


def parse_header(text: bytes, name: str) -> tuple[Header, int]:
    """Give the header, and where its last line ends."""
    lines = _LINE.finditer(text)
    first = next(lines, None)
    version = os.fsdecode(first[1]).strip().removeprefix(SIGNATURE) if first else ""
    if version not in _FIELDS:
        raise InputError(f"{name}: this is not a model of SVM-light-TK 1.2 or 1.5")
    fields = _FIELDS[version]
    found = list(islice(lines, len(fields)))
    if len(found) < len(fields):
        raise InputError(f"{name}: the model is cut off in its header")
    defaults = KernelFlags._field_defaults | Header._field_defaults
    values = {}
    for field, line in zip(fields, found, strict=True):
        values[field] = _value(os.fsdecode(line[1]), type(defaults[field]))
        if values[field] is None:
            number = len(text[: line.end()].splitlines())
            raise InputError(
                f"{name}:{number}: damaged model: expected 'VALUE # {_COMMENTS[field].strip()}'"
            )
    counts = {field: values.pop(field) for field in _COUNTS}
    note = _DIALECT_NOTE.search(os.fsdecode(found[fields.index("highest_index")][1]))
    header = Header(
        version, KernelFlags(**values), noted_dialect=note[1] if note else None, **counts
    )
    return header, found[-1].end()


def _value(line: str, kind: type) -> Any:
    text, has_comment, _ = line.partition("#")
    try:
        value = kind(text.strip())
        return value if has_comment and (kind is str or math.isfinite(value)) else None
    except (ValueError, OverflowError):
        return None
