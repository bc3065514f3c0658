"""From bytes to text. An encoding is chosen only when the result reads as its language does."""

import codecs
import re

from handrail_sites.events.files.importing.problems import N_, FileProblem, refusal

_SAMPLE = 1_000_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FILES = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-|RIFF....WEBP|\x1f\x8b", re.DOTALL)
_SUGGESTED = ["cp950", "gb18030", "cp932", "cp949", "cp1250", "cp1251", "cp1252", "mac_roman"]
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_CHINESE_HEADER = re.compile("日期|名[稱称]|時間|时间|標題|标题|編號|编号")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_TWO_HAN = re.compile(r"[\u4e00-\u9fff]{2}")
# What other encodings look like as Windows-1252, and Western languages never do.
_NOT_WESTERN = re.compile(
    r"[À-ÿ]{4}|[^\x00-\x7f\xa0]{5}|[¤¦¨¬¯¸¶ƒ†‡ˆ‰˜]|[£¥§±³¹¼¾][^\W\d]|[^\W\d][£¥±¹¿¡][^\W\d]"
    r"|[ÂÃ][\xa0-\xbf]|â€|[a-z][À-Þ](?![a-z]{2})|[a-zß-ÿ][ŒŸŽŠ]"
)


def decode(data: bytes, encoding: str | None, notices: list[FileProblem]) -> str:
    if _OTHER_FILES.match(data):
        raise _not_text()
    # A byte-order mark is never wrong, whereas the option may be left over from another file.
    stated = next((name for mark, name in _MARKS if data.startswith(mark)), encoding)
    if stated:
        text = _decode_as(data, stated)
    else:
        text = _attempt(data, _utf_16(data) or "utf-8") or _legacy(data, notices)
    _check_is_text(text)
    # DOS programs end a file with Control-Z.
    return text.lstrip("\ufeff").rstrip("\x1a\0")


def _decode_as(data: bytes, encoding: str) -> str:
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


def _attempt(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _utf_16(data: bytes) -> str | None:
    """Without a mark, UTF-16 shows by the zero byte beside each digit and separator."""
    even, odd = data[0:4000:2].count(0), data[1:4000:2].count(0)
    if max(even, odd) <= min(len(data), 4000) // 10 or min(even, odd) * 4 > max(even, odd):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _legacy(data: bytes, notices: list[FileProblem]) -> str:
    if not data:
        return ""
    _check_is_text(data[:_SAMPLE].decode("latin-1"))
    encoding = _chinese_by_header(data) or _by_plausibility(data)
    if encoding is None:
        from charset_normalizer import from_bytes

        likely = from_bytes(data[:20_000], cp_isolation=_SUGGESTED).best()
        raise refusal(
            N_(
                "The file's encoding is not clear. Save it as UTF-8, "
                "or choose its encoding (perhaps %(encoding)s)."
            ),
            option="encoding",
            encoding=likely.encoding if likely else "cp1252",
        )
    shown = {"encoding": {"cp950": "Big5", "cp1252": "Windows-1252"}.get(encoding, encoding)}
    notices.append(
        FileProblem(None, None, N_("The text was read as %(encoding)s."), shown, "encoding")
    )
    return data.decode(encoding)


def _chinese_by_header(data: bytes) -> str | None:
    for encoding in ("cp950", "big5hkscs", "gb18030"):
        if _CHINESE_HEADER.search(_attempt(data, encoding) or "", 0, 2000):
            return encoding
    return None


def _by_plausibility(data: bytes) -> str | None:
    western = _attempt(data, "cp1252")
    is_western = western is not None and not _NOT_WESTERN.search(western, 0, _SAMPLE)
    big5 = (_attempt(data, "cp950") or "")[:_SAMPLE]
    # "Äpfel" is valid Big5 too, but as one character alone among Latin letters.
    if _reads_as_big5(big5) and (_TWO_HAN.search(big5) or not is_western):
        return "cp950"
    return "cp1252" if is_western else None


def _reads_as_big5(text: str) -> bool:
    """Big5 keeps its everyday characters below C6; other encodings scatter over all of it."""
    pairs = [letter.encode("cp950") for letter in _NOT_ASCII.findall(text)[:5000]]
    everyday = sum(pair[0] <= 0xC6 for pair in pairs)
    # Two in five Big5 characters end in an ASCII byte; in GB2312 and EUC-KR none does.
    distinct = len(set(pairs)) < 12 or any(pair[-1] < 0x80 for pair in pairs)
    return bool(pairs) and everyday >= 0.9 * len(pairs) and distinct


def _check_is_text(text: str) -> None:
    sample = text[:4000]
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 25:
        raise _not_text()


def _not_text() -> Exception:
    return refusal(
        N_(
            "This is a picture or another binary file, not text. "
            "Use a CSV, TSV, XLSX, iCalendar or JSON file."
        )
    )
