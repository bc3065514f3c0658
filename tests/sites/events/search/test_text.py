"""The matching rule, which needs no database."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handrail_sites.text import fold, matches


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("", "anything"),
        ("　 ", "anything"),
        ("坊", "入門工作坊"),
        ("門工作", "入門工作坊"),
        ("工作坊　入門", "入門工作坊"),
        ("WebMCP入門", "WebMCP 入門工作坊"),
        ("WebMCP 入門", "WebMCP入門工作坊"),
        ("ｗｅｂｍｃｐ", "WebMCP"),
        ("webmcp", "ＷｅｂＭＣＰ"),
        ("MCP", "WebMCP"),
        ("mcp", "ＷｅｂＭＣＰ"),
        ("server", "MCPServer"),
        ("AI", "OpenAI"),
        ("ai", "生成式AI入門"),
        ("s3", "S3Bucket"),
        ("python", "Python3"),
        ("work", "Workshop"),
        ("test", "Agent testing"),
        ("nodejs", "Node.js"),
        ("node.js", "NodeJS"),
        ("frontend", "front-end"),
        ("cafe", "Café"),
        ("CAFÉ", "cafe\u0301"),
        ("strasse lodz", "Straße Łódź"),
        ("臺北", "台北"),
        ("台北", "臺北"),
        ("资料 软体", "資料與軟體"),
        ("頭髮", "头发"),
        ("这里", "這裡"),
        ("什么", "什麼"),
        ("ｶﾞｲﾄﾞ", "東京ガイド"),
        ("work\u200bshop", "workshop"),
        ('"入門" 「工作坊」', "入門工作坊"),
        ("beginner's", "A beginner’s guide"),
        ("100%", "100% 實作"),
        ("%", "100% 實作"),
        ("🎉", "Party🎉"),
        ("C++", "Modern C++20"),
        ("c＃", "學C#入門"),
        (".NET", "ASP.NET Core"),
    ],
)
def test_text_is_found_as_people_type(query, text):
    assert matches(query, text)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("AI", "email"),
        ("AI", "airport"),
        ("art", "startup party"),
        ("WebMCP 進階", "WebMCP 入門"),
        ("門入", "入門"),
        ("台北市", "台北，新北市"),
        ("台北", "平台 北部"),
        ("C++", "C and C#"),
        ("C#", "C and C++"),
        (".NET", "net network"),
        ("カイト", "ガイド"),
        ("%", "anything"),
        ("_", "anything"),
        ("w%p", "workshop"),
        ("a OR b", "a"),
        ("?!", "Really?!"),
        ('"', 'a "quote"'),
        ("\0\ud800", "anything"),
    ],
)
def test_text_is_not_found_by_what_it_does_not_say(query, text):
    assert not matches(query, text)


@given(st.text(), st.text(st.sampled_from("aAbB1.-+#' 臺ßİ")))
def test_any_text_with_a_word_finds_itself(anything, awkward):
    text = f"word {awkward}{anything}"
    assert matches(text, text)


def test_part_of_a_phrase_folds_as_it_does_in_the_whole():
    # OpenCC by itself keeps the 乾 of 乾隆 and the 著 of 著名, but changes them when alone.
    phrase = "著名的乾隆"
    assert fold(phrase) == "".join(map(fold, phrase))


def test_folding_a_chinese_character_again_changes_nothing():
    folded = fold("".join(map(chr, range(0x3400, 0xA000))))
    assert fold(folded) == folded


def test_opencc_is_not_loaded_until_there_is_chinese():
    program = (
        "import sys; from handrail_sites.text import matches;"
        "print(matches('cafe', 'café'), 'opencc' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["True", "False"]
