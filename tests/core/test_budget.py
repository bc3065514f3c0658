import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handrail.core.budget import BUDGET, fit
from handrail.core.results import success

texts = st.builds(
    lambda unit, times: unit * times, st.text(min_size=1, max_size=3), st.integers(0, 900)
)


def size(result):
    compact = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
    return len(compact.encode("utf-16-le")) // 2


@given(summary=texts, titles=st.lists(texts, max_size=30), offset=st.integers(0, 10**6))
def test_any_result_fits_keeps_whole_items_and_says_where_to_go_on(summary, titles, offset):
    items = [{"id": f"item-{number}", "title": title} for number, title in enumerate(titles)]
    fitted = fit(success({"summary": summary, "items": items}), offset)

    assert size(fitted) <= BUDGET
    kept = fitted["data"]["items"]
    assert [item["id"] for item in kept] == [item["id"] for item in items[: len(kept)]]
    assert kept or not items
    assert fitted["data"].get("nextOffset") == (
        offset + len(kept) if len(kept) < len(items) else None
    )
    shown = [fitted["data"]["summary"], *(item["title"] for item in kept)]
    for cut, whole in zip(shown, [summary, *titles], strict=False):
        assert cut == whole or (cut.endswith("…") and whole.startswith(cut[:-1]))


def test_long_text_is_cut_no_more_than_it_must_be():
    assert size(fit(success({"summary": "字" * 5000}))) == BUDGET


def test_a_list_that_cannot_be_paged_says_how_much_is_missing():
    fitted = fit(success({"items": [f"item-{number:03}" for number in range(500)]}))
    assert len(fitted["data"]["items"]) + fitted["data"]["omitted"] == 500
    assert "rest" in fitted["nextAction"]


def test_a_result_that_nothing_can_shrink_is_the_sites_mistake():
    with pytest.raises(ValueError, match="too many fields"):
        fit(success({f"field{number}": number for number in range(500)}))


def test_only_the_paged_list_sets_the_next_offset():
    item = {"tags": [f"tag-{number:03}" for number in range(500)]}
    data = fit(success({"items": [item, dict(item), dict(item)]}), offset=10)["data"]
    assert (len(data["items"]), data["nextOffset"]) == (1, 11)
    assert len(data["items"][0]["tags"]) + data["omitted"] == 500
