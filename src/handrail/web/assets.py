"""Static files, served from memory under a path that changes whenever one of them does."""

import gzip
import hashlib
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from rjsmin import jsmin

from handrail.web.linking import link
from handrail.web.messages import Body

_RUNTIME_FOLDER = Path(__file__).parent.parent / "static"
_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?![.0]*[1-9]))", re.IGNORECASE)  # unless its weight is 0


class Assets:
    def __init__(self, *folders: Path) -> None:
        self._folders = folders
        self._zipped: dict[str, bytes] = {}

    def path(self, name: str) -> str:
        return f"{self._version}/{name}"

    def serve(self, path: str, asked: Mapping[str, str] | None = None) -> Body:
        """`asked` is the request's headers."""
        asked = asked or {}
        version, _, name = path.rpartition("/")
        if name not in self._files:
            return Body(404, b"Not found", {"content-type": "text/plain"})
        current = version == self._version
        suffix = Path(name).suffix
        is_zipped = suffix != ".png" and _GZIP.search(asked.get("accept-encoding", ""))
        tag = f'"{self._version}-gzip"' if is_zipped else f'"{self._version}"'
        headers = {
            "etag": tag,
            "vary": "Accept-Encoding",
            "cache-control": "public, max-age=31536000, immutable" if current else "no-cache",
            "content-type": _TYPES[suffix],
            "x-content-type-options": "nosniff",
        }
        if tag in asked.get("if-none-match", ""):
            return Body(304, b"", headers)
        if not is_zipped:
            return Body(200, self._files[name], headers)
        if name not in self._zipped:
            self._zipped[name] = gzip.compress(self._files[name], mtime=0)
        return Body(200, self._zipped[name], headers | {"content-encoding": "gzip"})

    @cached_property
    def _files(self) -> dict[str, bytes]:
        return self._load()

    def _load(self) -> dict[str, bytes]:
        paths = (path for folder in self._folders for path in sorted(folder.glob("*.*")))
        return {path.name: path.read_bytes() for path in paths if path.suffix in _TYPES}

    @cached_property
    def _version(self) -> str:
        return hashlib.sha256(b"".join(self._files.values())).hexdigest()[:10]


class _Runtime(Assets):
    """The library's own files, with the scripts linked and minified."""

    def _load(self) -> dict[str, bytes]:
        files = super()._load()
        scripts = {path.stem: path.read_text("utf-8") for path in _RUNTIME_FOLDER.glob("*.js")}
        scripts["handrail"] = link("handrail", scripts)
        return files | {f"{name}.js": jsmin(text).encode() for name, text in scripts.items()}


RUNTIME = _Runtime(_RUNTIME_FOLDER)


def runtime_url(prefix: str, name: str) -> str:
    return f"{prefix}/static/{RUNTIME.path(name)}"
