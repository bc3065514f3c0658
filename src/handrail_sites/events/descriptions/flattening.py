"""Parsed Markdown as plain text, which keeps lists, the rows of tables and where links lead."""

from urllib.parse import unquote

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode


def plain_text(tokens: list[Token]) -> str:
    # Only blocks become a tree: the parser limits their depth, but not that of emphasis.
    blocks = [
        token.copy(content=_inline(token.children or []), children=None)
        if token.type == "inline"
        else token
        for token in tokens
    ]
    return _block(SyntaxTreeNode(blocks))


def _block(node: SyntaxTreeNode) -> str:
    if node.type in ("inline", "fence", "code_block"):
        return node.content.rstrip("\n")
    parts = [_block(child) for child in node.children]
    if node.type == "tr":
        return " | ".join(parts)
    if node.type == "bullet_list":
        return "\n".join(_item("-", part) for part in parts)
    if node.type == "ordered_list":
        numbered = enumerate(parts, int(node.attrs.get("start", 1)))
        return "\n".join(_item(f"{number}.", part) for number, part in numbered)
    between = "\n\n" if node.type in ("root", "blockquote") else "\n"
    return between.join(filter(None, parts))


def _item(marker: str, text: str) -> str:
    return f"{marker} " + text.replace("\n", "\n  ")


def _inline(tokens: list[Token]) -> str:
    pieces: list[str] = []
    address, words_from = "", 0
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
        elif token.type == "link_open":
            address = "" if token.info == "auto" else str(token.attrs["href"])
            address, words_from = address.removeprefix("mailto:").removeprefix("tel:"), len(pieces)
        elif token.type == "link_close":
            if address and "".join(pieces[words_from:]) not in (address, unquote(address)):
                pieces.append(f" ({address})")
        else:
            pieces.append(token.content)
    return "".join(pieces)
