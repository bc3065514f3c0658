"""Queries as people say them, by the rule and in the index."""

import random

import pytest

from handrail_sites.events.search.tokens import glossary
from handrail_sites.text import matches as literally_matches
from handrail_sites.text.language import LANGUAGE

FOUND = [
    ("台南陶藝課", "台南：週末陶藝入門課程"),
    ("請問有沒有淨灘的活動", "一起來淨灘"),
    ("我想找貓的活動", "貓咪認養日"),
    ("古蹟修復", "修復一座古蹟"),
    ("老屋顏攝影", "攝影散步：老屋顏"),
    ("原住民編織", "編織體驗，認識原住民"),
    ("想學吉他", "木吉他入門"),
    ("有机农业", "有機與友善農業"),
    ("react讀書會", "React study group"),
    ("hiking trips", "A trip for those who hike"),
    ("hike", "Hiking"),
    ("bakeries", "Bakery"),
    ("story", "Stories"),
    ("LLMs", "LLM night"),
    ("GPU", "GPUs"),
    ("I'm looking for any jazz near the harbour", "Harbour Jazz"),
    ("ANY JAZZ EVENTS", "Jazz"),
    ("what's on?", "anything"),
    ("有什麼活動", "anything"),
    ("machine learning", "機器學習"),
    ("机器学习", "Machine Learning 101"),
    ("資安工作坊", "Security workshops"),
    ("photos", "街頭攝影"),
    ("meet-up", "小聚"),
    ("database", "MySQL tuning"),
]
NOT_FOUND = [
    ("cats", "Category theory"),
    ("arts", "Articles"),
    ("藝術", "Articles"),
    ("going", "Go night"),
    ("go", "Going out"),
    ("marketing", "Night market"),
    ("animals", "Animation"),
    ("advanced", "Book in advance"),
    ("news", "New things"),
    ("the", "Jazz"),
    ("的", "爵士"),
    ("AM radio", "FM radio"),
    ("有機", "手機"),
    ("學生", "生活"),
    ("目的", "節目"),
    ("設計師", "設計講座，講師另行公布"),
    ("大數據", "大家的數據"),
    ("台北市長", "台北市親子成長營"),
    ("資訊安全", "更多資訊請見官網，注意安全"),
    ("陶藝課", "攝影課"),
    ("台北工作坊", "高雄工作坊"),
    ("workshop", "Yoga class"),
    ("mysql", "Database night"),
]


@pytest.mark.parametrize(("query", "text"), FOUND)
def test_what_is_meant_is_found(query, text):
    assert glossary().matches(query, text)


@pytest.mark.parametrize(("query", "text"), NOT_FOUND)
def test_what_is_plainly_not_meant_is_not_found(query, text):
    assert not glossary().matches(query, text)


def test_whatever_is_found_word_for_word_is_still_found():
    rng = random.Random(10)
    words = sorted(glossary().spellings.union(*LANGUAGE.values(), "貓師大門", ["it's", "C++"]))
    found = 0
    for _ in range(3000):
        text = "".join(rng.choice(words) + rng.choice(["", "", " ", "，"]) for _ in range(6))
        starts = [rng.randrange(len(text)) for _ in range(rng.randint(1, 2))]
        query = " ".join(text[start : start + rng.randint(1, 12)] for start in starts)
        if literally_matches(query, text):
            found += 1
            assert glossary().matches(query, text), (query, text)
    assert found > 500


def test_the_samples_are_found_as_people_ask(demo):
    person = demo.person()
    wanted = {
        "台北工作坊": "evt-webmcp-intro",
        "親子體驗課": "evt-kids-coding",
        "網站健檢": "evt-security-review",
        "git課": "evt-git-basics",
        "screen readers": "evt-screen-readers",
        "tests": "evt-agent-testing",
        "free events in taipei": "evt-rust-night",
        "資料庫": "evt-sqlite-internals",
        "security workshop": "evt-passkeys",
        "請問台中有沒有適合新手的讀書會": "evt-python-reading",
    }
    for query, event_id in wanted.items():
        data = person.call("search_events", {"query": query})["data"]
        assert event_id in [event["id"] for event in data["events"]], query
        assert not data.keys() & {"nearest", "unmatched"}
    assert person.call("search_events", {"query": "台北的免費入門活動"})["data"]["total"] == 1
