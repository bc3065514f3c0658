"""Which version of the code a result is about."""

import hashlib
import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path


@dataclass(frozen=True)
class Revision:
    commit: str
    # None where there is no checkout to ask.
    clean: bool | None = None
    # Tells two different sets of uncommitted changes apart.
    changes: str | None = None


def revision_of(folder: Path, *outputs: Path) -> Revision:
    """The revision of the checkout around a folder. The lab's outputs do not make it unclean."""
    try:
        root = Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel").strip()))
        commit = _git(root, "rev-parse", "HEAD").decode().strip()
        scope = ["--", "."]
        for output in map(Path.resolve, outputs):
            if root in output.parents:
                scope.append(f":(exclude,literal){output.relative_to(root)}")
        changes = _git(root, "diff", "HEAD", "--binary", "--no-ext-diff", *scope)
        untracked = _git(root, "ls-files", "--others", "--exclude-standard", "-z", *scope)
    except (OSError, subprocess.CalledProcessError):
        return Revision("unknown")
    if not changes and not untracked:
        return Revision(commit, clean=True)
    digest = hashlib.sha256(changes + untracked)
    for name in filter(None, untracked.split(b"\0")):
        with suppress(OSError), (root / os.fsdecode(name)).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return Revision(commit, clean=False, changes=digest.hexdigest()[:12])


def own_revision(*outputs: Path) -> Revision:
    """Handrail's own, for a demo that the lab starts."""
    here = Path(__file__)
    try:
        # An installed copy may lie inside someone else's checkout.
        _git(here.parent, "ls-files", "--error-unmatch", here.name)
    except (OSError, subprocess.CalledProcessError):
        return Revision(f"handrail {version('handrail')}")
    return revision_of(here.parent, *outputs)


def _git(folder: Path, *arguments: str) -> bytes:
    command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
    return subprocess.run(command, capture_output=True, check=True).stdout
