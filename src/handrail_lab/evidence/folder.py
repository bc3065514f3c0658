"""An `--out` folder. Attempts are only ever added to it.

attempts/0001-ORD-01/   attempt.json and its screenshots
SHA256SUMS              a line for each of those files
report.html             drawn anew from all attempts
SEAL                    the SHA-256 of the two above, so that no line can be dropped quietly
"""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from handrail_lab.errors import LabError
from handrail_lab.evidence.record import Record, completed
from handrail_lab.evidence.report import render_report
from handrail_lab.text import as_json

ATTEMPTS, SUMS, REPORT, SEAL = "attempts", "SHA256SUMS", "report.html", "SEAL"


class EvidenceFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.records: list[Record] = []

    def add(self, record: Record, screenshots: dict[str, bytes]) -> None:
        label = re.sub(r"[^A-Za-z0-9]+", "-", record["id"])[:40]
        name = f"{ATTEMPTS}/{len(self.records) + 1:04}-{label}".rstrip("-")
        record = {**record, "folder": name}
        files = {"attempt.json": as_json(record, indent=2).encode() + b"\n", **screenshots}
        (self.path / name).mkdir(parents=True)
        for file, content in files.items():
            (self.path / name / file).write_bytes(content)
        with (self.path / SUMS).open("ab") as sums:
            sums.write(self._sums([f"{name}/{file}" for file in files]))
        self.records.append(record)
        self._seal()

    def write_report(self) -> None:
        html = render_report(self.records, self.path)
        (self.path / REPORT).write_bytes(html.encode(errors="backslashreplace"))
        self._seal()

    def _seal(self) -> None:
        present = [name for name in (SUMS, REPORT) if (self.path / name).exists()]
        (self.path / SEAL).write_bytes(self._sums(present))

    def _sums(self, names: list[str]) -> bytes:
        return "".join(f"{_digest(self.path / name)}  {name}\n" for name in names).encode()


@contextmanager
def appending_to(path: Path) -> Iterator[EvidenceFolder]:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LabError(f"Cannot keep evidence in {path}: {error.strerror}.") from error
    folder = EvidenceFolder(path)
    with _only_writer(path):
        if _holds_evidence(path):
            # Sealing it again would make the damage look like evidence.
            problems = verify(path)
            if problems:
                raise LabError(f"{path} fails verification ({problems[0]}). Use another --out.")
            folder.records = read_records(path)
        earlier = len(folder.records)
        try:
            yield folder
        finally:
            if len(folder.records) > earlier:
                folder.write_report()


def verify(path: Path) -> list[str]:
    """Everything in the folder that is not as the lab left it."""
    if not _holds_evidence(path):
        raise LabError(f"There is no evidence in {path}. Name a folder that --out has written.")
    sealed, listed = _read_sums(path / SEAL), _read_sums(path / SUMS)
    problems = [f"{name} is missing" for name in (SEAL, SUMS) if not (path / name).is_file()]
    if not problems and (SUMS not in sealed or not sealed.keys() <= {SUMS, REPORT}):
        problems.append(f"{SEAL} was changed")
    for name, digest in (sealed | listed).items():
        if not (path / name).is_file():
            problems.append(f"{name} is missing")
        elif _digest(path / name) != digest:
            problems.append(f"{name} was changed")
    for file in [path / REPORT, *sorted((path / ATTEMPTS).rglob("[!.]*"))]:
        name = file.relative_to(path).as_posix()
        if file.is_file() and name not in listed and name not in sealed:
            problems.append(f"{name} was not written by the lab")
    return list(dict.fromkeys(problems))


def read_records(path: Path) -> list[Record]:
    names = [name for name in _read_sums(path / SUMS) if name.endswith("/attempt.json")]
    return [completed(json.loads((path / name).read_bytes())) for name in names]


def is_own_file(path: Path, file: Path) -> bool:
    """Whether to write that file would damage the evidence in a folder, or take its place."""
    folder, file = path.resolve(), file.resolve()
    own = [folder / name for name in (ATTEMPTS, SUMS, REPORT, SEAL)]
    return file == folder or any(map(file.is_relative_to, own))


def seal_of(path: Path) -> str:
    """One digest that stands for the whole folder, to be kept somewhere else."""
    return _digest(path / SEAL)


def _holds_evidence(path: Path) -> bool:
    return any((path / name).exists() for name in (ATTEMPTS, SUMS, REPORT, SEAL))


def _read_sums(file: Path) -> dict[str, str]:
    lines = file.read_text("utf-8", errors="replace").splitlines() if file.is_file() else []
    return {line[66:]: line[:64] for line in lines}


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


@contextmanager
def _only_writer(path: Path) -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(path, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise LabError(f"Another run is writing to {path}.") from None
        yield
    finally:
        os.close(descriptor)
