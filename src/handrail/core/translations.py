"""Translations, read from `<folder>/<locale>/*.po` so that there is nothing to compile."""

from collections.abc import Iterable
from pathlib import Path

SOURCE_LANGUAGE = "en"
_LIBRARY = Path(__file__).parent.parent / "locales"


class Translations:
    def __init__(self, folders: Iterable[Path]) -> None:
        self._files: dict[str, list[Path]] = {SOURCE_LANGUAGE: []}
        for root in (_LIBRARY, *folders):
            for file in sorted(root.glob("*/*.po")):
                self._files.setdefault(file.parent.name.replace("_", "-"), []).append(file)
        self._messages: dict[str, dict[str, str]] = {}

    def match(self, tag: str) -> str | None:
        """The language we have for a tag such as `zh-Hant`: the same one, or else its kin."""
        tag = tag.lower().replace("_", "-")
        kin = [name for name in self._files if name.split("-")[0] == tag.split("-")[0]]
        return next((name for name in kin if name.lower() == tag), kin[0] if kin else None)

    def translate(self, language: str, text: str) -> str:
        if language not in self._messages:
            self._messages[language] = self._load(language)
        return self._messages[language].get(text, text)

    def _load(self, language: str) -> dict[str, str]:
        messages = {}
        for path in self._files.get(self.match(language) or SOURCE_LANGUAGE, ()):
            from babel.messages.pofile import read_po

            with path.open("rb") as file:
                for message in read_po(file):
                    if message.id and isinstance(message.id, str) and message.string:
                        messages[message.id] = str(message.string)
        return messages
