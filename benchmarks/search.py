"""How search slows as events multiply, and how it compares with LIKE.

    python benchmarks/search.py [--postgresql URL]

Events are seeded, and spread over the year behind and the year ahead. A title names one of 300
topics, drawn by Zipf's law; a summary is 30 to 70 words drawn the same way from 8,000 (70% of
events are in Chinese). Searches ask for topics as often as events are about them, in the shares
that MIX states. Each asks for the exact total and the first ten, or else for suggestions.

LIKE gets every favour: one pass, over text that is already folded, skipping ended events by an
index. It cannot tell "AI" from "email", so totals are checked against the matching rule instead.
"""

import argparse
import random
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from itertools import accumulate
from statistics import median
from zoneinfo import ZoneInfo

import rig
from sqlalchemy import create_engine, make_url, text

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events.event import Event
from handrail_sites.events.search import Filters, find, index, suggest
from handrail_sites.events.search.filters import Span, Window
from handrail_sites.events.search.tokens import glossary
from handrail_sites.events.tables import MIGRATIONS
from handrail_sites.events.vocabulary import LEVELS, LOCATIONS, PRICES
from handrail_sites.text import fold
from handrail_sites.text.conditions import all_of
from handrail_sites.text.matching import Term, contents_of

NOW = datetime(2031, 3, 8, 6, tzinfo=UTC)
ZONE = ZoneInfo("Asia/Taipei")
PAGE = 10
SEARCHES = 200
ROUNDS = 3
CLOSING = "。歡迎報名參加，現場備有茶點"

# Percent of searches. "Filters" are one to three of place, price and level.
MIX = {
    "topic": 30,
    "topic and filters": 20,
    "two words": 10,
    "topic and dates": 5,
    "filters": 15,
    "filters and dates": 5,
    "everything": 5,
    "one character": 5,
    "no match": 5,
}
WORST = {
    "commonest character": Filters(query="的"),
    "commonest prefix": Filters(query="the"),
    "common words and filter": Filters(query="the and 免費", price="free"),
    "common word among filler": Filters(query="歡迎報名參加"),
    "long common run": Filters(query="現場備有茶點"),
}
TOPICS = [
    *(
        "AI",
        "Python",
        "攝影",
        "設計",
        "資料分析",
        "JavaScript",
        "創業",
        "瑜珈",
        "機器學習",
        "React",
    ),
    *(
        "行銷",
        "咖啡",
        "WebMCP",
        "投資理財",
        "testing",
        "親子",
        "資訊安全",
        "Kubernetes",
        "C++",
        "登山",
    ),
]
FORMS = {
    "zh": ["工作坊", "講座", "讀書會", "聚會", "課程", "論壇"],
    "en": ["workshop", "talk", "meetup", "course", "conference", "study group"],
}


class Zipf:
    def __init__(self, items):
        self.items = list(items)
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.items) + 1)))

    def draw(self, rng, count=1):
        return rng.choices(self.items, cum_weights=self.weights, k=count)

    def one(self, rng):
        return self.draw(rng)[0]


class World:
    """Made-up words with the frequencies of real ones, and events and searches made of them."""

    def __init__(self):
        rng = random.Random(1)
        # Big5 begins with the characters in everyday use.
        codes = (bytes([high, low]) for high in range(0xA4, 0xC6) for low in range(0xA1, 0xFF))
        self.characters = Zipf(rng.sample([code.decode("big5") for code in codes], 3000))
        syllables = Zipf(rng.sample([c + v for c in "bcdfghlmnprstvw" for v in "aeiou"], 75))

        def chinese():
            return "".join(self.characters.draw(rng, rng.choice([2, 2, 2, 3, 4])))

        def english():
            return "".join(syllables.draw(rng, rng.randint(2, 4)))

        self.words = {
            "zh": Zipf(["的", "，", "。", "與", *(chinese() for _ in range(8000))]),
            "en": Zipf(["the", "and", "to", "of", "their", *(english() for _ in range(8000))]),
        }
        made_up = (rng.choice([chinese, english])() for _ in range(300 - len(TOPICS)))
        self.topics = Zipf([*TOPICS, *made_up])
        self.places = Zipf(dict.fromkeys(["taipei", "online", "taichung", "kaohsiung", *LOCATIONS]))

    def events(self, count):
        rng = random.Random(2)
        return [self._event(rng, number) for number in range(count)]

    def searches(self):
        rng = random.Random(3)
        kinds = [kind for kind, share in MIX.items() for _ in range(share * SEARCHES // 100)]
        rng.shuffle(kinds)
        return [(kind, self._search(rng, kind)) for kind in kinds]

    def _event(self, rng, number):
        language = "zh" if rng.random() < 0.7 else "en"
        space, closing = ("", CLOSING) if language == "zh" else (" ", ". All are welcome")
        day = NOW.astimezone(ZONE) + timedelta(days=rng.randint(-365, 365))
        start = day.replace(hour=rng.choice([9, 10, 13, 14, 14, 18, 19, 19]))
        hours = rng.choices([2, 3, 8, 32, 24 * 30, 24 * 180], [50, 30, 14, 4, 1.5, 0.5])[0]
        words = self.words[language]
        summary = space.join(words.draw(rng, rng.randint(30, 70)))
        return Event(
            id=f"evt-{number}",
            title=f"{self.topics.one(rng)} {words.one(rng)} {rng.choice(FORMS[language])}",
            summary=f"{self.topics.one(rng)}: {summary}{closing}",
            venue=space.join(words.draw(rng, 3)),
            starts_at=start,
            ends_at=start + timedelta(hours=hours),
            timezone=ZONE.key,
            location=self.places.one(rng),
            price=rng.choice([*PRICES]),
            level=rng.choice([None, *LEVELS]),
        )

    def _search(self, rng, kind):
        filters = Filters()
        if "filters" in kind:
            values = {
                "location": self.places.one(rng),
                "price": rng.choice([*PRICES]),
                "level": rng.choice([*LEVELS]),
            }
            filters = Filters(**dict(rng.sample([*values.items()], rng.randint(1, 3))))
        if "dates" in kind:
            first = NOW.date() + timedelta(days=rng.randrange(60))
            last = first + timedelta(days=rng.choice([0, 1, 6, 30]))
            filters = replace(filters, date_from=first, date_to=last)
        topic = self.topics.one(rng)
        second = rng.choice([*FORMS["zh"], *FORMS["en"], "台北", "Taipei", "免費", "入門"])
        queries = {
            "topic": topic,
            "two": f"{topic} {second}",
            "one": self.characters.one(rng),
            "no": f"{topic} qzx",
        }
        return replace(filters, query=queries.get(kind.split()[0]))


@dataclass
class Row:
    """Median milliseconds for one kind of search."""

    kind: str
    small: float
    large: float
    like: float  # among the large number of events

    @property
    def growth(self):
        return self.large / self.small

    @property
    def gain(self):
        return self.like / self.large


@dataclass
class Report:
    database: str
    sizes: tuple[int, int]
    index_seconds: tuple[float, float]
    mix: Row  # the targets: growth at most 3, gain at least 5
    kinds: list[Row]
    worst: list[Row]


def measure(postgresql=None, sizes=(10_000, 100_000)):
    """Time searches on SQLite, or in schemas of their own in the PostgreSQL database at a URL."""
    world = World()
    searches = [*world.searches(), *WORST.items()]
    with ExitStack() as stack:
        engines = [stack.enter_context(_database(postgresql)) for _ in sizes]
        seconds = []
        for engine, size in zip(engines, sizes, strict=True):
            events = world.events(size)
            seconds.append(_fill(engine, events))
            _check_totals(engine, events, [filters for _, filters in searches])
        small, large = (stack.enter_context(engine.connect()) for engine in engines)
        timings = _time(small, large, searches)

    def summary(name, kinds):
        rows = [row for row in timings if row.kind in kinds]
        return Row(
            name, *map(median, zip(*((r.small, r.large, r.like) for r in rows), strict=True))
        )

    return Report(
        "PostgreSQL" if postgresql else "SQLite",
        sizes,
        tuple(seconds),
        summary("the whole mix", MIX),
        [summary(f"{kind} ({share}%)", [kind]) for kind, share in MIX.items()],
        [summary(f"worst: {kind}", [kind]) for kind in WORST],
    )


def answer(db, filters):
    """As a search that nobody has made before."""
    glossary().words.cache_clear()
    if not find(db, filters, now=NOW, offset=0, limit=PAGE).total:
        suggest(db, filters, now=NOW)


def _time(small, large, searches):
    asked = [filters for _, filters in searches]
    # Each way runs the whole list in its turn, or LIKE would cool the caches for the next one.
    rounds = [
        [[_seconds(partial(answer, db, filters)) for filters in asked] for db in (small, large)]
        for _ in range(ROUNDS)
    ]
    timings = []
    for place, (kind, filters) in enumerate(searches):
        ours = (median(done[size][place] for done in rounds) * 1000 for size in range(2))
        # LIKE is slow, and the mix has many searches to take a median of.
        likes = [_seconds(_like(large, filters)) for _ in range(ROUNDS if kind in WORST else 1)]
        timings.append(Row(kind, *ours, median(likes) * 1000))
    return timings


def _seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _like(db, filters):
    words = {f"w{n}": f"%{word}%" for n, word in enumerate(fold(filters.query or "").split())}
    chosen = {name: value for name, value in _choices(filters).items() if value}
    conditions = [
        "ends_at > :now AND last_day >= :first_day AND first_day <= :last_day",
        *(f"{name} = :{name}" for name in chosen),
        *(f"words LIKE :{name}" for name in words),
    ]
    statement = f"""
        WITH found AS MATERIALIZED (
            SELECT id, starts_at FROM plain WHERE {" AND ".join(conditions)}
        )
        SELECT id, (SELECT count(*) FROM found) FROM found ORDER BY starts_at, id LIMIT {PAGE}
    """
    window = Window.of(filters, NOW)._asdict()
    return partial(Query(text(statement)).all, db, **window, **words, **chosen)


def _choices(source):
    return {"location": source.location, "price": source.price, "level": source.level}


def _words(event):
    named = [LOCATIONS[event.location], PRICES[event.price], LEVELS.get(event.level)]
    names = (f"{names.en} {names.zh}" for names in named if names)
    return " ".join([event.title, event.summary, event.venue, *names])


def _fill(engine, events):
    """Fill the index and LIKE's table, and return the seconds that the index took."""

    def build():
        with engine.begin() as db:
            index(db, events)

    seconds = _seconds(build)
    rows = [
        {
            "id": event.id,
            "words": fold(_words(event)),
            **_choices(event),
            **Span.of(event)._asdict(),
        }
        for event in sorted(events, key=lambda event: event.ends_at)
    ]
    with engine.begin() as db:
        db.exec_driver_sql("""
            CREATE TABLE plain (
                id text, starts_at bigint, ends_at bigint, first_day int, last_day int,
                location text, price text, level text, words text
            )
        """)
        columns, values = ", ".join(rows[0]), ", ".join(f":{name}" for name in rows[0])
        Query(text(f"INSERT INTO plain ({columns}) VALUES ({values})")).run_many(db, rows)
        db.exec_driver_sql("CREATE INDEX plain_by_end ON plain (ends_at)")
    if engine.dialect.name == "postgresql":
        # Autovacuum would do this within a minute.
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            db.exec_driver_sql("VACUUM ANALYZE plain, search_entries")
    return seconds


def _check_totals(engine, events, searches):
    coming = [event for event in events if event.ends_at > NOW]
    contents = [contents_of(_words(event)) for event in coming]

    @cache
    def having(condition):
        if isinstance(condition, Term):
            return {place for place, each in enumerate(contents) if each.has(condition)}
        combine = set.intersection if condition.joiner == "AND" else set.union
        return combine(*map(having, condition.parts))

    def fits(event, filters):
        return (
            filters.location in (None, event.location)
            and filters.price in (None, event.price)
            and filters.level in (None, event.level)
            and (not filters.date_to or event.starts_at.date() <= filters.date_to)
            and (not filters.date_from or event.ends_at.date() >= filters.date_from)
        )

    with engine.connect() as db:
        for filters in dict.fromkeys(searches):
            needs = [word.condition for word in glossary().words(filters.query or "")]
            places = having(all_of(needs)) if needs else range(len(coming))
            expected = sum(fits(coming[place], filters) for place in places)
            total = find(db, filters, now=NOW, offset=0, limit=PAGE).total
            if total != expected:
                raise AssertionError(f"{filters} found {total} events, not {expected}")


@contextmanager
def _database(postgresql):
    with ExitStack() as stack:
        if postgresql:
            schema = f"benchmark_{uuid.uuid4().hex}"
            url = make_url(postgresql).set(drivername="postgresql+psycopg")
            engine = create_engine(url, connect_args={"options": f"-c search_path={schema}"})
            stack.callback(engine.dispose)
            _execute(engine, f"CREATE SCHEMA {schema}")
            stack.callback(_execute, engine, f"DROP SCHEMA {schema} CASCADE")
        else:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            engine = create_engine(f"sqlite:///{folder}/search.db")
            stack.callback(engine.dispose)
            _execute(engine, "PRAGMA journal_mode = WAL")
        with engine.begin() as db:
            MIGRATIONS.apply(db)
        yield engine


def _execute(engine, statement):
    with engine.begin() as db:
        db.exec_driver_sql(statement)


def rows(report) -> Iterator[rig.Row]:
    on = f"on {report.database}"
    yield f"Search {on}, 100,000 events ÷ 10,000", report.mix.growth, "≤", 3
    yield f"`LIKE` ÷ search {on}", report.mix.gain, "≥", 5
    least = min(row.gain for row in [*report.kinds, *report.worst])
    yield f"`LIKE` ÷ search {on}, for the kind that gains least", least, "≥", 1


def show(report):
    small, large = (f"{size:,}" for size in report.sizes)
    print(f"{'median ms':32}{small:>9}{large:>9}{'LIKE':>9}{'growth':>9}{'gain':>9}")
    for row in [report.mix, *report.kinds, *report.worst]:
        times = f"{row.small:9.2f}{row.large:9.2f}{row.like:9.2f}"
        print(f"{row.kind:32}{times}{row.growth:8.1f}×{row.gain:8.1f}×")
    print(f"{'seconds to index':32}" + "".join(f"{s:9.1f}" for s in report.index_seconds))
    print("Every total was exact.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--postgresql", metavar="URL", help="measure this server, not SQLite")
    show(measure(parser.parse_args().postgresql))
