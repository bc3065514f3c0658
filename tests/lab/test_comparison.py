"""Two revisions in one folder of evidence."""

from handrail_lab.cost import Cost
from handrail_lab.evidence.comparison import comparisons
from handrail_lab.evidence.scores import scores_of
from support.lab_records import WRONG, record


def compared(*records):
    return list(comparisons(scores_of(records)))


def only_pair(*records):
    [comparison] = compared(*records)
    [pair] = comparison.pairs
    return pair


def test_each_revision_keeps_its_own_rate_and_medians():
    before = [record("A", WRONG, cost=Cost(calls=5)), record("A", cost=Cost(calls=3))]
    pair = only_pair(*before, record("A", revision="bbbb", cost=Cost(calls=2, seconds=1.5)))
    assert [(side["passes"], side["runs"]) for side in (pair.before, pair.after)] == [
        (1, 2),
        (1, 1),
    ]
    assert (pair.rate_change, pair.cost_changes) == ("better", ["\N{MINUS SIGN}2 calls", "+1.5 s"])


def test_change_is_doubted_while_the_intervals_overlap():
    passed, failed = record(), record("CASE", WRONG, revision="bbbb")
    once, often = only_pair(passed, failed), only_pair(*[passed, failed] * 10)
    assert (once.rate_change, once.may_be_chance) == ("worse", True)
    assert (often.rate_change, often.may_be_chance) == ("worse", False)


def test_case_whose_definition_changed_is_not_compared():
    easier = record(revision="bbbb", wording="Easier", cost=Cost(calls=1))
    pair = only_pair(record("CASE", WRONG), easier)
    assert pair.rate_change == "not compared: the case's definition changed"
    assert (pair.cost_changes, pair.may_be_chance) == ([], False)


def test_definition_that_both_revisions_ran_is_the_one_compared():
    later = [record(revision="bbbb"), record("CASE", WRONG, revision="bbbb", wording="Harder")]
    assert only_pair(record(), *later).rate_change == "same"


def test_case_that_one_revision_lacks_or_could_not_grade_is_neither_better_nor_worse():
    broken = record("BOTH", revision="bbbb", error="No browser.")
    [comparison] = compared(record("BOTH"), record("OLD"), broken, record("NEW", revision="bbbb"))
    assert {pair.id: pair.rate_change for pair in comparison.pairs} == {
        "BOTH": "not compared: no graded attempt",
        "NEW": "run on one revision only",
        "OLD": "run on one revision only",
    }


def test_different_agents_or_products_are_not_taken_for_revisions():
    assert compared(record(), record(agent="replay", revision="bbbb")) == []
    assert compared(record(), record(site="demo/mcp")) == []
    assert compared(record(), record(site="demo/mcp", revision="bbbb", wording="Remote")) == []


def test_newest_revision_is_set_beside_the_one_before_it_on_the_same_site():
    records = [
        record(revision=revision, site=site)
        for revision in ("aaaa", "bbbb", "cccc")
        for site in ("demo", "demo/mcp")
    ]
    sides = [(each.before, each.after) for each in compared(*records)]
    assert [(old.site, old.revision.commit, new.revision.commit) for old, new in sides] == [
        ("demo/mcp", "bbbb", "cccc"),
        ("demo", "bbbb", "cccc"),
    ]


def test_revision_served_at_another_address_is_still_compared():
    moved = record(site="http://localhost:3001", revision="bbbb")
    assert only_pair(record(site="http://localhost:3000"), moved).rate_change == "same"


def test_judged_and_unjudged_attempts_are_never_one_score():
    assert len(scores_of([record(), record(judge="openai:m")])) == 2
