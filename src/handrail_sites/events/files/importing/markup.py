"""A description that is written in HTML, as the text that a browser would show."""

import re
from functools import lru_cache
from typing import Any

from markdownify import MarkdownConverter

from handrail_sites.events.files.importing.problems import N_, Unreadable

WAS_HTML = N_("Descriptions in HTML were turned into plain text. Rows: %(rows)s")

_BLOCKS = "p|div|ul|ol|li|h[1-6]|table|tr|td|th|blockquote|pre|section|article|body|html|html-blob"
_INLINE = "a|b|i|u|s|em|strong|span|font|small|sub|sup|code|mark|center"
_OTHERS = "br|wbr|hr|img|script|style|head|title|meta|link|thead|tbody|figure|figcaption|iframe"
_TAG = rf"/?(?:{_BLOCKS}|{_INLINE}|{_OTHERS}|[ovw]:\w+)(?:\s[^<>]*)?/?>|!--|!doctype"
# A lone "<div>" is someone writing about HTML; a closing tag or an entity is HTML itself.
_SIGN = re.compile(
    rf"</(?:{_BLOCKS}|{_INLINE})>|<br\s?/?>|<a href=|^<p>|&(?:nbsp|amp|quot|#\d+|#x[\da-f]+);",
    re.IGNORECASE,
)
_NO_TAG = re.compile(rf"<(?!{_TAG})", re.IGNORECASE)  # as in "a < b" and <ada@example.org>
_LAID_OUT = re.compile(rf"<(?:br|{_BLOCKS})[\s/>]", re.IGNORECASE)
_LONGEST = 200_000


class _PlainText(MarkdownConverter):
    def convert_a(self, element: Any, text: str, parent_tags: set[str]) -> str:
        address = element.get("href", "").strip().removeprefix("mailto:").removeprefix("tel:")
        if not address or address.startswith("#") or address.rstrip("/") in text:
            return text
        label = text.rstrip()
        return (f"{label} ({address})" if label else address) + text[len(label) :]

    def convert_br(self, element: Any, text: str, parent_tags: set[str]) -> str:
        return "\n" + text

    def convert_td(self, element: Any, text: str, parent_tags: set[str]) -> str:
        return text + " "

    def convert_tr(self, element: Any, text: str, parent_tags: set[str]) -> str:
        return f"\n{text}\n"

    def convert_p(self, element: Any, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{text.strip()}\n\n"

    def convert_title(self, element: Any, text: str, parent_tags: set[str]) -> str:
        return ""

    convert_th = convert_td
    convert_div = convert_tr
    convert_h1 = convert_h2 = convert_h3 = convert_h4 = convert_h5 = convert_h6 = convert_p
    convert_blockquote = convert_pre = convert_hr = convert_table = convert_p


_CONVERTER = _PlainText(
    strip=["b", "strong", "i", "em", "s", "code", "img"],
    bullets="•",
    escape_asterisks=False,
    escape_underscores=False,
)


def is_html(text: str) -> bool:
    return len(text) <= _LONGEST and ("<" in text or "&" in text) and bool(_SIGN.search(text))


@lru_cache(maxsize=64)
def plain_text(html: str) -> str:
    """Line breaks stay, and a link's address follows its label."""
    html = _NO_TAG.sub("&lt;", html)
    if not _LAID_OUT.search(html):
        html = re.sub(r"(<[^<>]*>)|\r?\n", lambda found: found[1] or "<br>", html)
    try:
        text = _CONVERTER.convert(f"<div>{html}</div>")
    except RecursionError:
        raise Unreadable(N_("The HTML is nested too deeply to be read.")) from None
    lines = (line.rstrip() for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
