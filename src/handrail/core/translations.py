"""Translations, read from `<folder>/<locale>/*.po` so that there is nothing to compile."""

from collections.abc import Iterable
from functools import lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

import polib

SOURCE_LANGUAGE = "en"
_LIBRARY = Path(__file__).parent.parent / "locales"


class Translations:
    """Where two files translate one sentence, the later folder's wins."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self._files: dict[str, list[Path]] = {SOURCE_LANGUAGE: []}
        for root in (_LIBRARY, *folders):
            for file in sorted(root.glob("*/*.po")):
                self._files.setdefault(file.parent.name.replace("_", "-"), []).append(file)
        self._catalogs = lru_cache(maxsize=64)(self._load)
        self.translate = lru_cache(maxsize=4096)(self._translate)

    def match(self, tag: str) -> str | None:
        """The language we have for a tag such as `zh-Hant`: the same one, or else its kin."""
        tag = tag.lower().replace("_", "-")
        kin = [name for name in self._files if name.split("-")[0] == tag.split("-")[0]]
        same = [name for name in kin if name.lower() == tag]
        return next(iter(same or kin), None)

    def _translate(self, language: str, text: str, count: int = 1) -> str:
        if not text:
            return text  # gettext keeps a file's header under the empty text
        catalog = self._catalogs(language)
        # A sentence with plural forms is kept apart from those without.
        counted = catalog.ngettext(text, text, count)
        return catalog.gettext(text) if counted == text else counted

    def _load(self, language: str) -> NullTranslations:
        catalog = NullTranslations()
        for path in reversed(self._files[self.match(language) or SOURCE_LANGUAGE]):
            file = polib.pofile(path)
            file.metadata["Content-Type"] = f"text/plain; charset={file.encoding}"
            catalog.add_fallback(GNUTranslations(BytesIO(file.to_binary())))
        return catalog
