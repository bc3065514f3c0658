"""An event's facts as a person reads them, in their language."""

import re
from collections.abc import Hashable
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from zlib import crc32
from zoneinfo import ZoneInfo

from babel.dates import format_datetime, get_timezone_location
from markupsafe import Markup, escape

from handrail_sites.events.event import Event
from handrail_sites.events.site import EventsCall, templates
from handrail_sites.events.vocabulary import LEVELS, LOCATIONS, PRICES, location_name

_LOCALES = {"en": "en_US", "zh-TW": "zh_Hant_TW"}
_DAY = {"en": "EEE, d MMM y", "zh-TW": "y年M月d日（EEEEE）"}
_SHORT_DAY = {"en": "d MMM", "zh-TW": "M月d日"}
_PATTERNS = 6
_HOURS = re.compile(r"\d\d:\d\d–\d\d:\d\d")


def part(call: EventsCall, template: str, event: Event, **context: Hashable) -> Markup:
    """A template that shows everyone the same of an event, rendered once for each version of it.

    The event is in the key whole, with its seats, so a change by any process shows at once.
    """
    return templates.render_cached(
        call, template, event=event, version=version(call, event), **context
    )


def version(call: EventsCall, event: Event) -> Hashable:
    """What tells apart the pages of two events that compare equal: chiefly the clock."""
    # Times in the hour that the clocks repeat are equal too, though they are an hour apart.
    return event.state(call.now), call.now >= event.ends_at, event.revision


def when(call: EventsCall, event: Event) -> str:
    """Such as "Sat, 8 Mar 2031, 14:00–16:00", with its zone if that is not the site's."""
    start, end = event.starts_at, event.ends_at
    if event.all_day:
        first, last = day(call, start), day(call, end - timedelta(seconds=1))
        span = call.say("%(day)s, all day", day=first) if first == last else f"{first} – {last}"
    elif start.date() == end.date():
        span = f"{_day_and_time(call, start)}–{end:%H:%M}"
    else:
        span = f"{_day_and_time(call, start)} – {_day_and_time(call, end)}"
    return _in_zone(call, span, start)


def when_on_page(call: EventsCall, event: Event) -> Markup:
    """The same, marked so that a line breaks before its hours and not between them."""
    text = str(escape(when(call, event)))
    return Markup(_HOURS.sub(r'<span class="hours">\g<0></span>', text))


def moment(call: EventsCall, at: datetime) -> str:
    return _in_zone(call, _day_and_time(call, at), at)


def site_zone(call: EventsCall) -> str:
    """The zone of every time that names none."""
    return _zone(call, call.now.astimezone(ZoneInfo(call.settings.timezone)))


def clock(at: float, event: Event) -> str:
    """The time of day where the event is."""
    return f"{datetime.fromtimestamp(at, event.starts_at.tzinfo):%H:%M}"


def day(call: EventsCall, at: datetime) -> str:
    return _format(at.replace(tzinfo=None), _DAY[call.language], call.language)


def short_day(call: EventsCall, on: date) -> str:
    return _format(datetime.combine(on, time()), _SHORT_DAY[call.language], call.language)


def month(call: EventsCall, at: datetime) -> str:
    return _format(at.replace(tzinfo=None), "MMM", call.language)


def pattern(event: Event) -> int:
    """Which of the stylesheet's patterns stands in for its cover."""
    return crc32(event.id.encode()) % _PATTERNS


def where(call: EventsCall, event: Event) -> str:
    place = location_name(event.location, call.language) if event.location else ""
    return " · ".join(filter(None, (place, event.venue)))


def price(call: EventsCall, event: Event) -> str:
    if event.price == "paid" and event.fee:
        return event.fee
    return PRICES[event.price].in_language(call.language)


def facts(call: EventsCall, event: Event) -> dict[str, str]:
    """What someone decides on, by label, for a summary or a mail."""
    lines = {
        call.say("When"): when(call, event),
        call.say("Where"): where(call, event),
        call.say("Fee"): price(call, event),
    }
    return {label: text for label, text in lines.items() if text}


def availability(call: EventsCall, event: Event) -> tuple[str, str]:
    """A badge's tone and text."""
    state, left = event.state(call.now), event.seats_left
    if state == "cancelled":
        return "bad", call.say("Cancelled")
    if state == "closed":
        ended = call.now >= event.ends_at
        return "", call.say("Ended") if ended else call.say("Registration closed")
    if state == "upcoming":
        return "warn", call.say("Not open yet")
    if state == "full":
        return "bad", call.say("Full")
    if left is None:
        return "good", call.say("Open")
    text = call.say("1 seat left") if left == 1 else call.say("%(count)s seats left", count=left)
    return "warn" if left <= 5 else "good", text


def sentences(*texts: str) -> str:
    """One after another. A Chinese full stop brings its own space."""
    return "".join(text if text.endswith("。") else f"{text} " for text in texts if text).rstrip()


def names(call: EventsCall, kind: str) -> dict[str, str]:
    """Each key of a location, price or level, with its name."""
    known = {"location": LOCATIONS, "price": PRICES, "level": LEVELS}[kind]
    return {key: name.in_language(call.language) for key, name in known.items()}


def _day_and_time(call: EventsCall, at: datetime) -> str:
    return call.say("%(day)s, %(time)s", day=day(call, at), time=f"{at:%H:%M}")


def _in_zone(call: EventsCall, text: str, at: datetime) -> str:
    if str(at.tzinfo) == call.settings.timezone:
        return text
    return call.say("%(when)s (%(zone)s)", when=text, zone=_zone(call, at))


def _zone(call: EventsCall, at: datetime) -> str:
    offset = f"{at:%z}"
    zone = f"UTC{offset[:3]}:{offset[3:5]}"
    city = _city(str(at.tzinfo), call.language)
    return call.say("%(city)s time, %(offset)s", city=city, offset=zone) if city else zone


@lru_cache(maxsize=2048)
def _format(local: datetime, pattern: str, language: str) -> str:
    return format_datetime(local, pattern, locale=_LOCALES[language])


@lru_cache(maxsize=256)
def _city(zone: str, language: str) -> str:
    if "/" not in zone or zone.startswith("Etc/"):
        return ""
    return get_timezone_location(ZoneInfo(zone), locale=_LOCALES[language], return_city=True)
