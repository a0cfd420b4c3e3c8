"""The open data that the ready model learns from: pinned, downloaded once, and checked."""

import os
import re
import sys
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from srltk.formats.releases import all_members, file_name
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note

CREDIT = (
    "the model learnt from the English Web Treebank's PropBank roles and the PropBank frames "
    "(University of Colorado; trees by the LDC) and from UD English-EWT (Stanford University), "
    "all CC BY-SA 4.0, which also applies if you share it"
)


class Source(NamedTuple):
    repository: str
    commit: str
    used: str  # a pattern for the paths of the files that we read
    digest: str  # of those files; GitHub does not promise the same bytes for a zip twice

    def fetch(self, folder: Path) -> Path:
        """The zip, downloaded unless it is there already."""
        path = folder / f"{self.repository.partition('/')[2]}-{self.commit[:8]}.zip"
        if path.is_file():
            return path
        import pooch

        url = f"{os.environ.get('SRLTK_MIRROR') or 'https://github.com'}/{self.repository}"
        url += f"/archive/{self.commit}.zip"
        note(f"downloading {url}")
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"unchecked-{os.getpid()}.zip")
        try:
            pooch.HTTPDownloader(progressbar=sys.stderr.isatty())(url, str(draft), None)
            if self.digest_of(draft) != self.digest:
                raise InputError("its files are not those of that commit")
            return draft.replace(path)
        except (OSError, InputError) as error:
            raise InputError(
                f"cannot get {url} ({error}); offline, name local copies with --ewt and --frames"
            ) from None
        finally:
            draft.unlink(missing_ok=True)

    def digest_of(self, release: Path) -> str:
        digest = sha256()
        for member in all_members(release):
            if re.search(self.used, member.path):
                with member.open() as stream:
                    digest.update(file_name(member.path).encode() + stream.read())
        return digest.hexdigest()


ROLES = Source(
    "propbank/propbank-release",
    "4abade0b53ce4a181e1d98b3518101c1a44d395a",
    r"/ewt/.*\.gold_skel$|/ewt\.train\.txt$",
    "a2ed22a43c4bde04fa2d1db449005f00489f1471153ad365a8a8ee57c06efd84",
)
WORDS = Source(
    "UniversalDependencies/UD_English-EWT",
    "6e064999a75b9c941c515ce1be98352e6f9831e0",  # r2.2
    r"/sources/.*\.conllu$",
    "8c67d464f6d2ae4ae47a7117ec630ac255bd703933dc051b03bbdb3b2b0693f9",
)
FRAMES = Source(
    "propbank/propbank-frames",
    "4087fa9ab5c40907c34ff91a56acc2cab1670145",  # v3.4.0
    r"\.xml$",
    "3b3a8c460988a7005d1f7c3392f214f25fb36e7e983f0c439b63553576f7a34d",
)
# These quote EWT's dev and test splits, on which the model is scored.
HELD_OUT_EXAMPLES = frozenset(
    """
    dungeonmaster.01:1 kid.01:0 move_on.08:1 retransmit.01:1 sandwicheer.01:0 unsubscribe.01:0
    yahoo.01:0
    """.split()  # noqa: SIM905
)
