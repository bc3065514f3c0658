"""Translations, read from `<folder>/<locale>/*.po` so that there is nothing to compile."""

from collections.abc import Iterable
from functools import lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

import polib

from handrail.core.errors import SetupError

SOURCE_LANGUAGE = "en"
_LIBRARY = Path(__file__).parent.parent / "locales"


class Translations:
    """Where two files translate one sentence, the later folder's wins."""

    def __init__(self, folders: Iterable[Path]) -> None:
        files: dict[str, list[Path]] = {SOURCE_LANGUAGE: []}
        for root in (_LIBRARY, *folders):
            for file in sorted(root.glob("*/*.po")):
                language = file.parent.name.replace("_", "-")
                files.setdefault(language, []).append(file)
        self._catalogs = {language: _load(paths) for language, paths in files.items()}
        self.translate = lru_cache(maxsize=4096)(self._translate)

    def match(self, tag: str) -> str | None:
        """The language we have for a tag such as `zh-Hant`: the same one, or else its kin."""
        tag = tag.lower().replace("_", "-")
        kin = [name for name in self._catalogs if name.split("-")[0] == tag.split("-")[0]]
        same = [name for name in kin if name.lower() == tag]
        return next(iter(same or kin), None)

    def _translate(self, language: str, text: str, count: int = 1) -> str:
        if not text:
            return text  # gettext keeps a file's header under the empty text
        catalog = self._catalogs[self.match(language) or SOURCE_LANGUAGE]
        # A sentence with plural forms is kept apart from those without.
        counted = catalog.ngettext(text, text, count)
        return catalog.gettext(text) if counted == text else counted


def _load(paths: list[Path]) -> NullTranslations:
    catalog = NullTranslations()
    for path in reversed(paths):
        try:
            catalog.add_fallback(_compiled(polib.pofile(str(path))))
        except (OSError, ValueError, IndexError) as error:
            raise SetupError(f"{path} cannot be read as a .po file: {error}") from error
    return catalog


def _compiled(file: polib.POFile) -> GNUTranslations:
    # gettext insists on a whole header, which a file that is written by hand seldom has.
    file.metadata["Content-Type"] = f"text/plain; charset={file.encoding}"
    if not any(entry.msgid_plural for entry in file):
        file.metadata.pop("Plural-Forms", None)
    # `say` takes no context, so an entry with one serves unless there is one without.
    plain = {entry.msgid for entry in file if not entry.msgctxt}
    for entry in file:
        if entry.msgid not in plain:
            entry.msgctxt = ""
    return GNUTranslations(BytesIO(file.to_binary()))
