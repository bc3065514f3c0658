"""Two lines of a summary may share a label."""

import json
import sqlite3
from contextlib import closing

import pytest

from handrail import Site, Summary
from support.inputs import offering


def basket(lines, **options):
    site = Site(catalog=["prepare_order"])

    @site.consequential()
    def prepare_order(call):
        """Show the order."""
        return Summary("Order?", lines["now"], **options)

    @prepare_order.commit
    def place(call): ...

    return site


def items(names):
    return [("Item", name) for name in names]


def marks(client):
    lines = client.response.json()["confirmation"]["summary"]["lines"]
    return [(line["value"], line.get("was")) for line in lines]


@pytest.mark.parametrize(
    ("old", "new", "marked", "changes"),
    [
        ("AB", "AC", [("A", None), ("C", "B")], 1),
        ("AB", "B", [("B", None)], 1),
        ("AB", "BB", [("B", "A"), ("B", None)], 1),
        ("A", "AA", [("A", None), ("A", "")], 1),
        ("AB", "CAB", [("C", ""), ("A", None), ("B", None)], 1),
        ("AB", "BA", [("B", None), ("A", None)], 0),
    ],
)
def test_a_change_to_either_stops_the_commit_and_is_marked(tmp_path, old, new, marked, changes):
    lines = {"now": items(old)}
    with offering(tmp_path, basket(lines)) as client:
        client.call("prepare_order")
        assert marks(client) == [(name, None) for name in old]
        assert client.summary.text.count("Item") == len(old)
        lines["now"] = items(new)
        assert client.confirm()["reason"] == "SUMMARY_CHANGED"
        assert marks(client) == marked
        assert client.response.text.count("handrail-change") == changes
        assert client.confirm()["ok"]


def test_what_a_preview_promised_may_be_pairs_too(tmp_path):
    lines = {"now": [*items("AC"), ("Total", 3)]}
    with offering(tmp_path, basket(lines, changed=items("AB"))) as client:
        client.call("prepare_order")
        assert marks(client) == [("A", None), ("C", "B"), ("3", None)]


def test_an_open_summary_that_was_stored_by_label_still_compares(tmp_path):
    lines = {"now": {"Item": "A", "Total": 1}}
    with offering(tmp_path, basket(lines)) as client:
        client.call("prepare_order")
        with closing(sqlite3.connect(tmp_path / "site.db")) as db, db:
            payload = json.loads(db.execute("SELECT payload FROM handrail_intents").fetchone()[0])
            payload["wording"] |= {
                "lines": {"Item": "A", "Total": "1"},
                "changes": [["a", "b", "c"]],
            }
            db.execute("UPDATE handrail_intents SET payload = ?", [json.dumps(payload)])
        lines["now"] = {"Item": "A", "Total": 2}
        client.confirm()
        assert marks(client) == [("A", None), ("2", "1")]
        lines["now"] = [("Item", "A"), ("Total", 2)]
        assert client.confirm()["ok"]
