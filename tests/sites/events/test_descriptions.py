"""What an organiser wrote, as HTML and as plain text."""

import re

import pytest

from handrail_sites.events.descriptions import as_html, as_text, unsafe_links


def links(text, format="markdown"):
    return re.findall(r'<a href="([^"]*)"', as_html(text, format))


@pytest.mark.parametrize("format", ["plain", "markdown"])
def test_html_stays_text_and_line_breaks_are_kept(format):
    shown = as_html('<script>x</script>\n<img src=x onerror="y">\n\nhttps://a.example/"b', format)
    assert re.findall(r"<(\w+)", shown) == ["p", "br", "p", "a"]
    assert '<a href="https://a.example/">' in shown


@pytest.mark.parametrize("format", ["plain", "markdown"])
def test_a_bare_address_is_linked_without_the_sentence_round_it(format):
    for text, href in {
        "See https://a.example/x.": "https://a.example/x",
        "請見https://a.example/x。謝謝": "https://a.example/x",
        "到https://a.example/x報名": "https://a.example/x",
        "（https://a.example/wiki/臺北）": "https://a.example/wiki/臺北",
        "(https://a.example/Go_(game))": "https://a.example/Go_(game)",
        "https://a.example/__init__.py?a=1&b=2": "https://a.example/__init__.py?a=1&amp;b=2",
        "**www.a.example**": "https://www.a.example",
        "寫信給club@a.example，謝謝": "mailto:club@a.example",
    }.items():
        assert links(text, format) == [href]
    assert links("Node.js, main.py and http://", format) == []


def test_plain_text_is_not_read_as_markdown():
    text = "# 1 *of* 2\n- [a](b)"
    assert as_html(text, "plain") == "<p># 1 *of* 2<br>- [a](b)</p>"
    assert as_text(text, "plain") == text


@pytest.mark.parametrize(
    "text",
    [
        "[words](javascript:alert(1))",
        "[words](JaVaScRiPt&colon;alert(1))",
        "[words](<java\tscript:alert(1)>)",
        "![words](data:image/png;base64,AAAA)",
        "<vbscript:words>",
        "|a|\n|-|\n|[words](file:///etc)|",
    ],
)
def test_an_unsafe_link_keeps_only_its_words_and_can_be_named(text):
    assert links(text) == [] and "words" in as_html(text, "markdown")
    assert len(unsafe_links(text)) == 1


def test_safe_links_work_and_a_picture_becomes_one():
    text = "[a](/saved) [b](tel:+1) [c](www.a.example) ![d](https://a.example/d.png) `https://e.example`"
    assert links(text) == ["/saved", "tel:+1", "https://www.a.example", "https://a.example/d.png"]
    assert "<img" not in as_html(text, "markdown") and unsafe_links(text) == []


def test_headings_start_below_the_pages_own_and_skip_no_level():
    shown = as_html("### a\n# b\n#### c\n#### d\n# e", "markdown")
    assert re.findall(r"<h(\d)>", shown) == ["2", "2", "3", "3", "2"]


def test_bold_needs_no_space_in_chinese():
    assert "<strong>時間：</strong>下午" in as_html("**時間：**下午", "markdown")


def test_a_table_is_aligned_without_inline_style():
    shown = as_html("Fees:\n| Who | Fee |\n|---|--:|\n| Student | 100 |\n| Guest |", "markdown")
    assert '<td class="align-right">100</td>' in shown and "style" not in shown


def test_plain_text_keeps_lists_rows_and_where_links_lead():
    text = "## Plan\n1. **Tea** &amp; [map](https://a.example/m)\n   - https://b.example\n\n|a|b|\n|-|-|\n|1|2|"
    assert as_text(text, "markdown") == (
        "Plan\n\n1. Tea & map (https://a.example/m)\n  - https://b.example\n\na | b\n1 | 2"
    )


@pytest.mark.parametrize(
    "text",
    [
        "|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 260,
        "[a]: /" + "x" * 1000 + "\n\n" + "[a]" * 300,
        "*" * 3000 + "a" + "*" * 3000,
    ],
    ids=["padded rows", "repeated definition", "deep emphasis"],
)
def test_no_text_swells_out_of_proportion(text):
    assert len(as_html(text, "markdown")) < 20 * len(text)
    assert len(as_text(text, "markdown")) <= len(text)
