"""The search tool's contract, on both databases."""

import json
import time

from support.sites import INTRO


def coming(site):
    return site.count(f"events WHERE ends_at > {time.time()}")


def test_paging_within_the_budget_reaches_every_event_once_in_order(demo):
    person, starts, offset = demo.person(), {}, 0
    while offset is not None:
        result = person.call("search_events", {"offset": offset})
        assert len(json.dumps(result, ensure_ascii=False, separators=(",", ":"))) <= 1500
        assert not starts.keys() & {event["id"] for event in result["data"]["events"]}
        starts |= {event["id"]: event["startsAt"] for event in result["data"]["events"]}
        offset = result["data"].get("nextOffset")
    assert len(starts) == result["data"]["total"] == coming(demo)
    assert list(starts.values()) == sorted(starts.values())


def test_search_takes_what_people_type_and_inherits_nothing(demo):
    person = demo.person()
    for query in ("ｗｅｂｍｃｐ", " 臺北  免费 入门 ", "MCP taipei"):
        assert [
            e["id"] for e in person.call("search_events", {"query": query})["data"]["events"]
        ] == [INTRO]
    assert person.call("search_events", {"query": '100% "nothing'})["data"]["total"] == 0
    unfiltered = person.call("search_events", {"query": "", "price": None, "location": " "})["data"]
    assert (unfiltered["filters"], unfiltered["total"]) == ({}, coming(demo))
