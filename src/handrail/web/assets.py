"""Static files, served from memory under a path that changes whenever one of them does."""

import hashlib
import re
from functools import cached_property
from pathlib import Path

from handrail.web.linking import link
from handrail.web.messages import Body

_RUNTIME_FOLDER = Path(__file__).parent.parent / "static"
# The runtime is sent without its comments, indentation and empty lines.
_COMMENTS = re.compile(rb"/\*\*.*?\*/|(?:^ *|(?<=[;}]) )//[^\n]*", re.DOTALL | re.MULTILINE)
_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}


class Assets:
    def __init__(self, *folders: Path) -> None:
        self._folders = folders

    def path(self, name: str) -> str:
        return f"{self._version}/{name}"

    def serve(self, path: str) -> Body:
        version, _, name = path.rpartition("/")
        if name not in self._files:
            return Body(404, b"Not found", {"content-type": "text/plain"})
        current = version == self._version
        headers = {
            "content-type": _TYPES[Path(name).suffix],
            "cache-control": "public, max-age=31536000, immutable" if current else "no-cache",
            "x-content-type-options": "nosniff",
        }
        return Body(200, self._files[name], headers)

    @cached_property
    def _files(self) -> dict[str, bytes]:
        paths = (path for folder in self._folders for path in sorted(folder.glob("*.*")))
        files = {path.name: _read(path) for path in paths if path.suffix in _TYPES}
        if _RUNTIME_FOLDER in self._folders:
            sources = {name.removesuffix(".js"): text.decode() for name, text in files.items()}
            files["handrail.js"] = link("handrail", sources).encode()
        return files

    @cached_property
    def _version(self) -> str:
        return hashlib.sha256(b"".join(self._files.values())).hexdigest()[:10]


def _read(path: Path) -> bytes:
    content = path.read_bytes()
    if path.parent != _RUNTIME_FOLDER:
        return content
    lines = map(bytes.strip, _COMMENTS.sub(b"", content).splitlines())
    return b"\n".join(filter(None, lines))


RUNTIME = Assets(_RUNTIME_FOLDER)


def runtime_url(prefix: str, name: str) -> str:
    return f"{prefix}/static/{RUNTIME.path(name)}"
