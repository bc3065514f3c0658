"""Markdown as this site reads it: no raw HTML, no pictures from elsewhere, and only safe links."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from handrail_sites.events.descriptions import links

_TOP_HEADING = 2  # the page's title is the <h1>
_BLANK_LINE = re.compile(r"\n[ \t]*\n|\Z")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Every link is parsed as one, so that a refused one can be named and keep its words."""
        return True

    def normalizeLink(self, url: str) -> str:
        return super().normalizeLink(f"https://{url}" if url.startswith("www.") else url)


def html(text: str) -> str:
    parser = _parser()
    rendered: str = parser.renderer.render(tokens_of(text), parser.options, {})
    # A wide table scrolls by itself, also by keyboard. The writer's own "<" is escaped by now.
    scrolling = '<div class="table" tabindex="0"><table>'
    return rendered.replace("<table>", scrolling).replace("</table>", "</table></div>")


def tokens_of(text: str) -> list[Token]:
    tokens = _parser().parse(text)
    _rank_headings(tokens)
    for token in tokens:
        if token.children:
            token.children = list(_with_safe_links(token.children))
        # A column's alignment comes as a style, which the pages' policy forbids.
        if "style" in token.attrs:
            token.attrs = {"class": str(token.attrs["style"]).replace("text-align:", "align-")}
    return tokens


def refused_links(text: str) -> list[str]:
    inline = (child for token in _parser().parse(text) for child in token.children or ())
    return [unquote(href) for href in map(_address, inline) if not links.is_allowed(href)]


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False, "breaks": True, "xhtmlOut": False})
    parser.enable(["table", "strikethrough"])
    # A definition would hide a line such as "[Speaker]: Lin", and can be repeated into megabytes.
    parser.disable("reference")
    parser.block.ruler.at("table", _table, {"alt": ["paragraph"]})
    parser.inline.ruler.before("emphasis", "whole_url", _whole_url)
    parser.inline.ruler.at("emphasis", _emphasis)
    return parser


def _table(state: StateBlock, first_line: int, end_line: int, silent: bool) -> bool:
    """Not one of more cells than characters: short rows are padded, which could take seconds."""
    if not table(state, first_line, end_line, True):
        return False
    start = state.bMarks[first_line]
    rows = _BLANK_LINE.split(state.src[start:], maxsplit=1)[0]
    columns = state.src.count("|", state.bMarks[first_line + 1], state.eMarks[first_line + 1])
    return columns * rows.count("\n") <= len(rows) and table(state, first_line, end_line, silent)


def _whole_url(state: StateInline, silent: bool) -> bool:
    """Takes the rest of a bare address as text, so that /__init__.py is not made bold."""
    if silent or not state.src.startswith("://", state.pos):
        return False
    scheme = "https" if state.pending.endswith("s") else "http"
    url = links.url_at(state.src, state.pos - len(scheme), state.posMax)
    # What ends it may close the emphasis round it.
    rest = url[len(scheme) :].rstrip("_")
    state.pending += rest
    state.pos += len(rest)
    return bool(rest)


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Also in **時間：**下午, where CommonMark wants a space that Chinese does not write."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and before.strip() and after.strip() and _is_wide(before + after):
        for delimiter in state.delimiters[known:]:
            delimiter.open = delimiter.close = True
    return True


def _is_wide(characters: str) -> bool:
    return any(unicodedata.east_asian_width(each) in "WF" for each in characters)


def _rank_headings(tokens: list[Token]) -> None:
    """Whichever sizes the writer picked, the outline skips no level."""
    outline: list[str] = []
    for token in tokens:
        if token.type == "heading_open":
            outline = [*(tag for tag in outline if tag < token.tag), token.tag]
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(_TOP_HEADING + len(outline) - 1, 6)}"


def _with_safe_links(inline: list[Token]) -> Iterator[Token]:
    """A picture becomes a link, a bare address too, and a refused link only its words."""
    open_links: list[bool] = []  # whether each is kept
    for position, token in enumerate(inline):
        href = _address(token)
        may_link = bool(href) and links.is_allowed(href) and not any(open_links)
        if token.type == "link_open":
            open_links.append(may_link)
            if may_link:
                yield token
            if may_link and inline[position + 1].type == "link_close":
                yield _text(href)
        elif token.type == "link_close":
            if open_links.pop():
                yield token
        elif token.type == "image":
            yield from _link(token.content or href, href if may_link else "")
        elif token.type == "text" and not open_links:
            for words, address in links.pieces(token.content):
                yield from _link(words, address, is_bare=True)
        else:
            yield token


def _address(token: Token) -> str:
    return str(token.attrs.get("href") or token.attrs.get("src") or "")


def _link(words: str, href: str, is_bare: bool = False) -> list[Token]:
    if not href:
        return [_text(words)]
    opening = Token("link_open", "a", 1, attrs={"href": href}, info="auto" if is_bare else "")
    return [opening, _text(words), Token("link_close", "a", -1)]


def _text(words: str) -> Token:
    return Token("text", "", 0, content=words)
