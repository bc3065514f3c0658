import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handrail.core.budget import BUDGET, fit
from handrail.core.results import Refusal, success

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


def test_only_the_paged_list_sets_the_next_offset():
    item = {"tags": [f"tag-{number:03}" for number in range(500)]}
    data = fit(success({"items": [item, dict(item), dict(item)]}), offset=10)["data"]
    assert (len(data["items"]), data["nextOffset"]) == (1, 11)
    assert len(data["items"][0]["tags"]) + data["omitted"] == 500


LONG_URL = "https://example.com/files?signature=" + "a1B2" * 500
PROSE = "Bring a laptop and a question. " * 60


def test_a_result_with_too_many_fields_keeps_its_id_and_counts_the_rest():
    fields = {f"field{number}": number for number in range(500)}
    fitted = fit(success({**fields, "orderId": "order-of-the-test-attendee"}))
    assert size(fitted) <= BUDGET
    assert fitted["data"]["orderId"] == "order-of-the-test-attendee"
    assert len(fields.keys() & fitted["data"].keys()) + fitted["data"]["omitted"] == 500


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *((field, "x" * 400) for field in ("id", "eventID", "order_id", "imageUrl", "nextCursor")),
        ("ids", ["x" * 400]),
        ("download", "https://example.com/" + "x" * 400),
        ("where", "/wiki/" + "臺北" * 200),
        ("ticket", "eyJhbGci.OiJIUzI1" * 25),
    ],
)
def test_a_url_or_an_id_stays_whole_while_the_text_beside_it_is_cut(field, value):
    texts = {f"part{number}": PROSE for number in range(12)}
    fitted = fit(success({"order": {field: value, **texts}}))
    assert size(fitted) <= BUDGET
    assert fitted["data"]["order"][field] == value


@pytest.mark.parametrize("field", ["paid", "summary", "linkText"])
def test_a_long_word_in_another_field_is_cut_like_any_text(field):
    assert fit(success({field: "x" * 5000}))["data"][field].endswith("xxx…")


@pytest.mark.parametrize(
    "reference", ["https://example.com/a?b=c", "https://example.com/臺北/地圖", "evt-web-intro"]
)
@pytest.mark.parametrize(("filler", "stop"), [("x", " "), ("字", "，")])
def test_text_is_never_cut_inside_a_url_or_an_id(reference, filler, stop):
    endings = set()
    for length in range(1380, 1450):
        before = filler * length + stop
        text = fit(success({"summary": before + reference + stop + filler * 500}))
        endings.add(text["data"]["summary"][len(before) :].rstrip(filler + "…"))
    assert endings == {"", reference + stop}


def test_a_value_that_cannot_fit_is_named_and_costs_the_others_nothing():
    items = [{"id": "a", "title": PROSE[:300], "url": LONG_URL}, {"id": "b", "url": "/b"}]
    fitted = fit(success({"items": items}), offset=0)
    assert fitted["data"] == {
        "items": [{"id": "a", "title": PROSE[:300]}, items[1]],
        "omitted": 1,
        "omittedFields": ["items/0/url"],
    }
    assert "too long" in fitted["nextAction"]


def test_a_page_steps_over_an_item_that_can_never_be_shown():
    data = fit(success({"links": [LONG_URL, "/next"]}), offset=7)["data"]
    assert data == {"links": [], "nextOffset": 8, "omitted": 1}


def test_suggestions_beside_an_empty_page_are_not_paged():
    nearest = [{"id": f"item-{number}", "title": PROSE} for number in range(20)]
    data = fit(success({"total": 0, "items": [], "nearest": nearest}), offset=0)["data"]
    assert "nextOffset" not in data
    assert len(data["nearest"]) + data["omitted"] == 20


def test_a_refusal_that_is_too_long_is_still_that_refusal():
    refusal = Refusal("CONFLICT", "TAKEN", PROSE, PROSE, data={"links": (LONG_URL,), "id": "a"})
    fitted = fit(refusal.result)
    assert size(fitted) <= BUDGET
    assert (fitted["reason"], fitted["data"]["id"], fitted["data"]["omitted"]) == ("TAKEN", "a", 1)


# Every URL and ID below runs from "ref0" to "9end", so half of one is easy to see.
lengths = st.sampled_from([0, 30, 200, 700, 1300, 2500])
references = st.builds(
    lambda start, length: f"{start}ref0{'x' * length}9end",
    st.sampled_from(["", "https://example.com/", "/臺北/"]),
    lengths,
)
passages = st.builds(
    lambda unit, length: unit * length, st.sampled_from(["word ", "字，", '"\n', "🎉 "]), lengths
)
prose = st.lists(passages | references, max_size=4).map(" ".join)
crowds = st.integers(0, 200).map(lambda count: {f"field{n}": [n] for n in range(count)})
fields = st.sampled_from(["id", "url", "summary", "source", "parts", "more", "k" * 300])
values = st.recursive(
    references | prose | crowds | st.none() | st.integers(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(fields, inner, max_size=5),
    max_leaves=10,
)


def losses(shown, whole, field=""):
    """How many items and fields are missing, given that what is there is true."""
    if isinstance(whole, dict):
        kept = shown.keys() & whole.keys()
        return len(whole) - len(kept) + sum(losses(shown[k], whole[k], k) for k in kept)
    if isinstance(whole, list):
        pairs = zip(shown, whole, strict=False)
        return len(whole) - len(shown) + sum(losses(*pair, field) for pair in pairs)
    if shown != whole:
        assert field not in ("id", "url")
        assert field == "summary" or any(map(str.isspace, whole)) or "，" in whole
        assert shown.endswith("…") and whole.startswith(shown[:-1])
        assert shown.count("ref0") == shown.count("9end")
    return 0


@given(data=st.dictionaries(fields, values))
def test_any_data_fits_with_no_url_or_id_cut_and_every_loss_counted(data):
    fitted = fit(success(data))
    assert size(fitted) <= BUDGET
    assert losses(fitted["data"], data) == fitted["data"].get("omitted", 0)


@given(items=st.lists(values, min_size=1, max_size=6), beside=references | prose | crowds)
def test_paging_through_any_items_ends_and_shows_or_counts_each_once(items, beside):
    offset, reached = 0, 0
    while offset is not None:
        page = items[offset:]
        fitted = fit(success({"items": page, "beside": beside}), offset)
        data = fitted["data"]
        assert size(fitted) <= BUDGET
        losses(data["items"], page)
        assert data["items"] or data["omitted"]
        reached += max(len(data["items"]), 1)
        offset = data.get("nextOffset")
        assert offset in (None, reached)
    assert reached == len(items)
