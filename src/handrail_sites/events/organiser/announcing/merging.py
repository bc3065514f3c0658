"""An edit joined to whatever others have saved since its form was opened.

The form carries a digest of each part as it was shown. So a part that now differs in the form was
changed by this organiser, and one that differs in the database by someone else. Both is a clash.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from handrail import Refusal
from handrail_sites.events.event import Event, read_topics
from handrail_sites.events.organiser.announcing.form import (
    TIMES,
    EventEdit,
    as_sent,
    completed,
    event_from,
    lines_of,
)
from handrail_sites.events.organiser.explaining import Difference, differences
from handrail_sites.events.site import EventsCall
from handrail_sites.events.vocabulary import location_key

Part = tuple[str, ...]

# Fields that mean something only together are one part: my start with your end is nobody's time.
_PARTS: tuple[Part, ...] = (
    ("title",),
    ("summary",),
    ("topics",),
    ("level",),
    ("starts_at", "ends_at", "all_day", "timezone"),
    ("location",),
    ("venue",),
    ("capacity",),
    ("deadline",),
    ("price", "fee"),
    ("slug",),
    ("map_url",),
    ("host",),
    ("contact",),
    ("attendee_info",),
    ("opens_at",),
    ("per_person",),
    ("confirm_address",),
)
_LINES = ("title", "venue", "fee", "map_url", "host", "contact")
_ROOM = 400  # characters for each side of a clash, so that its message fits a result


class Merge(NamedTuple):
    event: Event
    overruled: list[Difference]  # from what someone else saved, to what replaces it


def fingerprint(event: Event) -> str:
    return ".".join(_digests(as_sent(event)).values())


def merge(call: EventsCall, form: EventEdit, stored: Event) -> Merge:
    """Refuses a clash until the form says whose to keep, of the event as it is stored now.

    A clash that arises under an open summary changes that summary instead, which then asks again.
    """
    form = completed(form, stored)
    if not form.seen:
        # A program's post states the whole event.
        return Merge(event_from(call, form, stored), [])
    seen = dict(zip(_PARTS, form.seen.split("."), strict=False))
    mine, theirs = _digests(dict(form)), _digests(as_sent(stored))
    changed = {part for part in _PARTS if mine[part] not in (seen.get(part), theirs[part])}
    clashing = {part for part in changed if theirs[part] != seen.get(part)}
    side, _, chosen_for = form.keep.partition(":")
    is_settled = chosen_for == fingerprint(stored) or call.confirmation is not None
    if is_settled and side == "theirs":
        return Merge(_with_parts(call, form, stored, changed - clashing), [])
    after = _with_parts(call, form, stored, changed)
    clashes = differences(call, replace(after, **_values(stored, clashing)), after)
    if clashes and not is_settled:
        raise _clash(call, clashes)
    return Merge(after, clashes)


def _with_parts(call: EventsCall, form: EventEdit, stored: Event, parts: set[Part]) -> Event:
    others = _values(stored, set(_PARTS) - parts)
    sent = as_sent(stored)
    after = event_from(call, form.model_copy(update={name: sent[name] for name in others}), stored)
    # What was not touched stays to the letter. The clock time of a deadline follows a new zone.
    return replace(after, **{name: value for name, value in others.items() if name not in TIMES})


def _values(event: Event, parts: Iterable[Part]) -> dict[str, Any]:
    return {name: getattr(event, name) for part in parts for name in part}


def _digests(values: dict[str, Any]) -> dict[Part, str]:
    """Blind to the page's language, and to what browsers and validation do to spaces."""
    values = values | {
        "summary": lines_of(values["summary"]),
        "attendee_info": lines_of(values["attendee_info"]),
        "topics": read_topics(values["topics"]),
        "location": location_key(values["location"]),
        **{name: values[name].split() for name in _LINES},
    }
    texts = {part: repr([values[name] for name in part]) for part in _PARTS}
    return {part: hashlib.sha256(text.encode()).hexdigest()[:12] for part, text in texts.items()}


def _clash(call: EventsCall, clashes: list[Difference]) -> Refusal:
    room = _ROOM // len(clashes)
    lines = [call.say("Not saved yet: someone else changed the same thing while you were editing.")]
    for label, *sides in clashes:
        theirs, mine = (side if len(side) <= room else f"{side[:room]}…" for side in sides)
        lines += ["", label, call.say("Theirs: %(value)s", value=theirs)]
        lines.append(call.say("Yours: %(value)s", value=mine))
    return Refusal("CONFLICT", "EDIT_CLASH", "\n".join(lines), data={"field": "keep"})
