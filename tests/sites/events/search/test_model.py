"""The index against a model that looks at every event."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from handrail_sites.events.event import Event
from handrail_sites.events.search import Filters, find, index
from handrail_sites.events.search.tokens import glossary
from handrail_sites.events.vocabulary import LEVELS, PRICES, location_name
from support.tiers import sized

SEARCHES = sized(30, full=100)  # after each batch of edits
# Daylight saving begins in America on the next day.
NOW = datetime(2031, 3, 8, 6, tzinfo=UTC)
ZONES = ["Asia/Taipei", "UTC", "America/Los_Angeles", "Pacific/Kiritimati", "Etc/GMT+12"]
PLACES = [None, "taipei", "new-taipei", "online", "東京", "são paulo"]
# Few characters, so that a text often has every pair of a query without having the query.
CHARACTERS = "臺台北門门學"
WORDS = [
    *("WebMCP", "mcp", "web", "AI", "email", "work", "workshop", "Testing", "C", "C++", "C#"),
    *(".NET", "network", "Node.js", "nodejs", "café", "ＣＡＦＥ", "100%", "2031", "S3", "x_y"),
    *("AND", "OR", "NOT", "NEAR", "免費", "Taipei", "paulo", "東京", "🎉"),
    *("tests", "工作坊", "的", "活動", "資安", "security", "課", "screen readers", "螢幕閱讀器"),
]
GLUE = ["", "", " ", " ", "　", "，", "-", '"', "'", "*", "%", ":", "\\", "("]
MINUTES = [0, 30, 120, 120, 600, 1440, 3000, 20_000, 144_000, 900_000]


def some_text(rng, pieces):
    def piece():
        chinese = "".join(rng.choices(CHARACTERS, k=rng.randint(1, 4)))
        return rng.choice([chinese, rng.choice(WORDS)])

    return "".join(piece() + rng.choice(GLUE) for _ in range(pieces))


def some_time(rng):
    half_hours = rng.choice([4, 100, 300, 8000])
    return NOW + timedelta(minutes=30 * rng.randint(-half_hours, half_hours))


def some_event(rng):
    zone, start = ZoneInfo(rng.choice(ZONES)), some_time(rng)
    return Event(
        id=f"{rng.choice('aB')}{rng.choice('-_.')}{rng.randrange(50)}",
        title=some_text(rng, 3),
        summary=some_text(rng, rng.randrange(12)),
        venue=some_text(rng, rng.randrange(2)),
        starts_at=start.astimezone(zone),
        ends_at=(start + timedelta(minutes=rng.choice(MINUTES))).astimezone(zone),
        timezone=zone.key,
        location=rng.choice(PLACES),
        price=rng.choice([*PRICES]),
        level=rng.choice([None, *LEVELS]),
        status=rng.choice(["published", "published", "published", "cancelled", "draft"]),
    )


def some_filters(rng):
    def sometimes(value):
        return value if rng.random() < 0.25 else None

    return Filters(
        query=rng.choice([some_text(rng, rng.choice([0, 0, 1, 1, 1, 2]))] * 9 + GLUE[-1:]),
        location=sometimes(rng.choice(PLACES)),
        price=sometimes(rng.choice([*PRICES])),
        level=sometimes(rng.choice([*LEVELS])),
        date_from=sometimes(some_time(rng).date()),
        date_to=sometimes(some_time(rng).date()),
    )


def searchable(event):
    texts = [event.title, event.summary, event.venue]
    for language in ("en", "zh"):
        texts.append(PRICES[event.price].in_language(language))
        if event.level:
            texts.append(LEVELS[event.level].in_language(language))
        if event.location:
            texts.append(location_name(event.location, language))
    return "\n".join(texts)


def fits(event, filters, now):
    last_second = max(event.starts_at.timestamp(), event.ends_at.timestamp() - 1)
    first, last = event.starts_at.date(), datetime.fromtimestamp(last_second, event.ends_at.tzinfo)
    return (
        event.status != "draft"
        and event.ends_at > now
        and filters.location in (None, event.location)
        and filters.price in (None, event.price)
        and filters.level in (None, event.level)
        and max(first, filters.date_from or first)
        <= min(last.date(), filters.date_to or last.date())
        and glossary().matches(filters.query, searchable(event))
    )


def test_index_agrees_with_reading_every_event_through_edits(db, monkeypatch):
    rng = random.Random(2031)
    events = {}
    searches_with_matches = 0
    for batch in (200, 1, 40, 1, 120, 10):
        edits = [some_event(rng) for _ in range(batch)]
        index(db, edits)
        events |= {event.id: event for event in edits}
        ordered = sorted(events.values(), key=lambda event: (event.starts_at.timestamp(), event.id))
        for _ in range(SEARCHES):
            filters, now = (
                some_filters(rng),
                some_time(rng) - timedelta(seconds=rng.choice([0, 0.5])),
            )
            offset, limit = rng.choice([0, 0, 1, 7, 40]), rng.choice([0, 1, 5, 500])
            expected = [event.id for event in ordered if fits(event, filters, now)]

            # SQLite reads a small index in one way, and a large one in another.
            for few in (0, 1000) if db.dialect.name == "sqlite" else (0,):
                monkeypatch.setattr("handrail_sites.events.search.sqlite._FEW", few)
                found = find(db, filters, now=now, offset=offset, limit=limit)

                assert found.total == len(expected), (filters, now)
                assert found.ids == expected[offset : offset + limit], (filters, now)
            searches_with_matches += bool(expected)
    assert searches_with_matches > 3 * SEARCHES
