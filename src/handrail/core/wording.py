"""A summary as the person read it, kept in its intent until that is settled."""

from collections.abc import Mapping
from typing import NamedTuple

from handrail.core.models import Summary


class Change(NamedTuple):
    """`old` is empty for a line that was added, and `new` for one that is gone."""

    label: str
    old: str
    new: str


class Wording(NamedTuple):
    title: str
    lines: dict[str, str]
    note: str
    confirm: str
    decline: str
    changed: bool  # whether the person has reason to expect something else
    changes: list[Change]  # and how it differs, as far as that is known


def wording_of(summary: Summary) -> Wording:
    lines = _as_text(summary.lines)
    promised = _as_text(summary.changed) if isinstance(summary.changed, Mapping) else {}
    return Wording(
        str(summary.title),
        lines,
        str(summary.note),
        str(summary.confirm),
        str(summary.decline),
        bool(summary.changed),
        _differences(lines | promised, lines),
    )


def in_place_of(old: Wording | None, new: Wording) -> Wording:
    """`new`, with how it differs from what the person confirmed, if that was kept."""
    if old is None:
        return new._replace(changed=True, changes=[])
    changes = _differences(old.lines, new.lines)
    for before, after in (old.title, new.title), (old.note, new.note), (old.confirm, new.confirm):
        if before != after:
            changes.append(Change("", before, after))
    return new._replace(changed=True, changes=changes)


def _differences(old: dict[str, str], new: dict[str, str]) -> list[Change]:
    every = (Change(label, old.get(label, ""), new.get(label, "")) for label in new | old)
    return [change for change in every if change.old != change.new]


def _as_text(lines: Mapping[str, object]) -> dict[str, str]:
    return {str(label): str(value) for label, value in lines.items()}
