"""A summary as the person read it, kept in its intent until that is settled."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from handrail.core.models import Lines, Summary


class Change(NamedTuple):
    """`old` is empty for a line that was added, and `new` for one that is gone."""

    label: str
    old: str
    new: str
    line: int | None = None  # its place among the new lines, if it is one of them


class Box(NamedTuple):
    """A consent."""

    id: str
    label: str
    required: bool


class Wording(NamedTuple):
    title: str
    lines: list[tuple[str, str]]
    note: str
    confirm: str
    decline: str
    changed: bool  # whether the person has reason to expect something else
    changes: list[Change]  # and how it differs, as far as that is known
    boxes: list[Box]


def wording_of(summary: Summary) -> Wording:
    lines = _as_text(summary.lines)
    promised = _as_text(summary.changed) if isinstance(summary.changed, Mapping | Sequence) else []
    named = {label for label, _ in promised}
    earlier = [*(line for line in lines if line[0] not in named), *promised]
    return Wording(
        str(summary.title),
        lines,
        str(summary.note),
        str(summary.confirm),
        str(summary.decline),
        bool(summary.changed),
        _differences(earlier, lines),
        boxes_of(summary),
    )


def boxes_of(summary: Summary) -> list[Box]:
    return [Box(each.id, str(each.label), bool(each.required)) for each in summary.consents]


def in_place_of(old: Wording | None, new: Wording) -> Wording:
    """`new`, with how it differs from what the person confirmed, if that was kept."""
    if old is None:
        return new._replace(changed=True, changes=[])
    changes = _differences(old.lines, new.lines)
    for before, after in (old.title, new.title), (old.note, new.note), (old.confirm, new.confirm):
        if before != after:
            changes.append(Change("", before, after))
    asked, asking = ([("", box.label) for box in each.boxes] for each in (old, new))
    changes += [change._replace(line=None) for change in _differences(asked, asking)]
    return new._replace(changed=True, changes=changes)


def _differences(old: list[tuple[str, str]], new: list[tuple[str, str]]) -> list[Change]:
    """Of the lines that share a label, those on both sides are the same, wherever they stand."""
    before: dict[str, list[str]] = defaultdict(list)
    places: dict[str, list[int]] = defaultdict(list)
    for label, value in old:
        before[label].append(value)
    for place, (label, _) in enumerate(new):
        places[label].append(place)
    changes = []
    for label in places | before:
        gone, come = _unmatched(before[label], {place: new[place][1] for place in places[label]})
        for value, line in zip_longest(gone, come):
            changes.append(Change(label, value or "", "" if line is None else new[line][1], line))
    return [change for change in changes if change.old != change.new]


def _unmatched(old: list[str], new: dict[int, str]) -> tuple[list[str], list[int]]:
    """The old values that are gone, and the places of the new ones that have come."""
    pairs = list(zip_longest(old, new))
    moved = [(value, place) for value, place in pairs if value != new.get(place)]
    gone = [value for value, _ in moved if value is not None]
    come = []
    for place in (place for _, place in moved if place is not None):
        if new[place] in gone:
            gone.remove(new[place])
        else:
            come.append(place)
    return gone, come


def _as_text(lines: Lines) -> list[tuple[str, str]]:
    pairs = lines.items() if isinstance(lines, Mapping) else lines
    return [(str(label), "—" if value is None else str(value)) for label, value in pairs]
