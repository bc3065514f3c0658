"""Registration opens, and everyone comes at once."""

import resource
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from support.events import outcome
from support.faults import Server, add_event, answer_on, prepared, send_confirmation
from support.tiers import SCALE, sized

PEOPLE, SEATS, WORKERS = sized((40, 10, 2), full=(500, 50, 4))
SUCCESS = ("SUCCESS", None)
FULL = ("CONFLICT", "EVENT_FULL")
REPLAY = ("FORBIDDEN", "CONFIRMATION_INTENT_INVALID")
BUSY = ("TEMPORARY_FAILURE", "STORE_UNAVAILABLE")


def test_a_crowd_confirming_twice_on_several_workers_gets_exactly_the_seats(database_url):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 4096)), hard))
    with Server(database_url, workers=WORKERS) as site:
        for round in range(SCALE):
            rush(site, add_event(site, f"evt-rush-{round}", SEATS))
        assert site.problems() == []
        assert "ERROR" not in site.log


def rush(site, event):
    def arrive(number):
        person = prepared(site, event, f"person{number}@example.com")
        person.http.close()
        return person

    with ThreadPoolExecutor(4) as pool:
        people = list(pool.map(arrive, range(PEOPLE)))
    shares = site.connections_by_worker(2 * PEOPLE // WORKERS)
    # Each person's two clicks go to two different workers.
    lines = [connection for turn in zip(*shares, strict=True) for connection in turn]
    clicks = [person for person in people for _ in range(2)]
    for connection, person in zip(lines, clicks, strict=True):
        send_confirmation(connection, person)
    results = [answer_on(connection) for connection in lines]

    # On an overloaded machine a click may wait too long for its lock, and is told to try again.
    for number, person in enumerate(clicks):
        if outcome(results[number]) == BUSY:
            send_confirmation(connection := site.connect(), person)
            results[number] = answer_on(connection)

    pairs = Counter(frozenset(map(outcome, results[n : n + 2])) for n in range(0, 2 * PEOPLE, 2))
    assert pairs == {frozenset({SUCCESS, REPLAY}): SEATS, frozenset({FULL, REPLAY}): PEOPLE - SEATS}
    won = [result["data"] for result in results if result["ok"]]
    assert sorted(data["remainingCapacity"] for data in won) == list(range(SEATS))
    stored = site.rows("SELECT id FROM registrations WHERE event_id = :id", id=event)
    assert {id for (id,) in stored} == {data["registrationId"] for data in won}
    assert site.seats(event) == 0
