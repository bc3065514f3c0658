import pytest

from support.event_files import calendar, events_of, notes_of, problem_of


def entry(description, name="DESCRIPTION"):
    text = calendar(f"SUMMARY:Talk DTSTART:20310308 {name}:?")
    return text.replace("?", description.replace("\n", "\\n"))


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            'A <b>pen</b>.<br>See&nbsp;<a href="https://example.org/?a=1&amp;b_c=2">this</a>.',
            "A pen.\nSee this (https://example.org/?a=1&b_c=2).",
        ),
        ('<a href="https://example.org/">https://example.org</a>', "https://example.org"),
        (
            "<h1>Plan</h1><p>2*3</p><ul><li>Tea</li><li>Talk</li></ul>",
            "Plan\n\n2*3\n\n• Tea\n• Talk",
        ),
        ("<div>One</div><div>Two</div>", "One\nTwo"),
        ("<i>One</i>\n\nAda <ada@example.org>, 1 < 2", "One\n\nAda <ada@example.org>, 1 < 2"),
        ("<style>p {}</style><script>go()</script><!-- x --><P>Hi</P>", "Hi"),
        ("<table><tr><td>9:00</td><td>Tea</td></tr><tr><td>End</td></tr></table>", "9:00 Tea\nEnd"),
        ("Q&amp;A", "Q&A"),
    ],
)
def test_html_becomes_text_with_its_breaks_and_addresses(html, text):
    assert events_of(entry(html))[0].summary == text
    assert "HTML were turned into plain text" in notes_of(entry(html))


@pytest.mark.parametrize(
    "text", ["a<b and c>d", "Ada <ada@example.org>", "I <3  R&D", "What a <div> is for\n\n*_"]
)
def test_plain_text_is_left_alone(text):
    assert events_of(entry(text))[0].summary == text
    assert notes_of(entry(text)) == ""


def test_formatted_description_serves_when_there_is_no_other():
    html = "<html><head><title>x</title></head><body><p>Hi</p></body></html>"
    assert events_of(entry(html, "X-ALT-DESC;FMTTYPE=text/html"))[0].summary == "Hi"


def test_endlessly_nested_html_is_refused():
    assert "nested too deeply" in problem_of(entry("<b>" * 2000 + "</b>")).message
