"""From bytes to text, in the encoding that the organiser names or else the likeliest one."""

import codecs
import math

from handrail_sites.events.files.importing.problems import N_, FileProblem, refusal

# Those that docs/files.md names. With every encoding to choose from, short French is misread.
_USUAL = ["utf_8", "utf_16", "utf_32"]  # the last two are chosen only by a byte-order mark
_DOUBTFUL = {
    "utf_16_le": "UTF-16LE",
    "utf_16_be": "UTF-16BE",
    "cp950": "Big5",
    "gb18030": "GB18030",
    "cp1252": "Windows-1252",
}


def decode(data: bytes, encoding: str | None, notices: list[FileProblem]) -> str:
    text = _as_named(data, encoding) if encoding else _as_guessed(data, notices)
    # DOS programs end a file with Control-Z.
    return text.lstrip("\ufeff").rstrip("\x1a\0")


def _as_guessed(data: bytes, notices: list[FileProblem]) -> str:
    from charset_normalizer import from_bytes

    guess = from_bytes(
        data,
        cp_isolation=[*_USUAL, *_DOUBTFUL],
        threshold=math.inf,  # so that odd-looking text cannot overrule a byte-order mark
        preemptive_behaviour=False,  # a "charset=" in some description is not about the file
    ).best()
    if guess is None:
        raise refusal(
            N_("This is a binary file, or its encoding is not clear. Choose its encoding."),
            option="encoding",
        )
    if guess.encoding in _DOUBTFUL:
        template = N_("The text was read as %(encoding)s. If it looks wrong, choose its encoding.")
        shown = {"encoding": _DOUBTFUL[guess.encoding]}
        notices.append(FileProblem(None, None, template, shown, "encoding"))
    return str(guess)


def _as_named(data: bytes, encoding: str) -> str:
    try:
        # Windows' Big5 has characters that the standard's lacks.
        return data.decode("cp950" if codecs.lookup(encoding).name == "big5" else encoding)
    except UnicodeDecodeError as error:
        raise refusal(
            N_("The text is not valid %(encoding)s: it is damaged, or in another encoding."),
            row=data.count(b"\n", 0, error.start) + 1,
            option="encoding",
            encoding=encoding,
        ) from None
    except (LookupError, ValueError):
        raise refusal(
            N_('"%(value)s" is not a known encoding. Use a name such as utf-8, big5 or cp1252.'),
            option="encoding",
            value=encoding,
        ) from None
