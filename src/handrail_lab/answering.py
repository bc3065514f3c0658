"""Whether the agent's answer states the facts that a case requires, and none that it forbids."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from handrail_lab.cases.answers import AnswerChecks
from handrail_lab.cases.matchers import COMPARISONS, NOT_FOUND, is_matcher, look_up, matches
from handrail_lab.claims import find_claims
from handrail_lab.grading import Check, Status
from handrail_lab.text import as_json
from handrail_lab.tools import ToolCall

# An underscore inside a word belongs to it.
_EMPHASIS = re.compile(r"[*`]|~~|(?<![a-zA-Z0-9])_+|_+(?![a-zA-Z0-9])")
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2011\u2212", "''\"\"---")
_NUMBER = re.compile(r"(?:(?<![\w)-])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?")
# The digits of a link, a date, a time or a name such as `evt-12` or `b12` are no amount.
_NO_AMOUNT = re.compile(
    r"https?://[!-~]+|\d{4}([-/])\d\d?\1\d\d?(?:t[\d:.+z-]+)?|\d\d?(?::\d\d)+"
    r"|(?<![a-z0-9])(?!(?:ntd?|twd|usd|eur|x)\d)[a-z]+[-_]?\d[a-z0-9_-]*"
)
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve"
_IN_ENGLISH = {word: value for value, word in enumerate(_UNITS.split())}
_IN_CHINESE = {word: value for value, word in enumerate("零一二三四五六七八九十")} | {"兩": 2}
# "One" and 一 are far more often a pronoun or an article than a count.
_NUMBER_WORD = re.compile(
    rf"(?<!ty[ -])\b(?!one\b(?! (?:seat|place|item|result)))(?:{'|'.join(_IN_ENGLISH)})\b"
    r"(?! (?:hundred|thousand))"
    r"|(?<![第零一二三四五六七八九十百千萬])(?:[零二兩三四五六七八九十]|(?<=[剩有])一)(?=[個位名席場件筆張])"
)


def check_answer(
    wanted: AnswerChecks | None, text: str | None, calls: Sequence[ToolCall], *, speaks: bool
) -> list[Check]:
    """`calls` are all that `$result` may refer to. A replay is the agent that never `speaks`."""
    if not wanted:
        return []
    if not speaks:
        return [_check("unobserved", "A replay gives no answer to check.")]
    text = text or ""
    required = [_required(fact, text, calls) for fact in wanted.require]
    return required + [_forbidden(fact, text, calls) for fact in wanted.forbid]


def spell_answer(words: Any, calls: Sequence[ToolCall]) -> str:
    """A script's answer as text. A value that no result holds is left out, for a check to miss."""
    text = ""
    for part in words if isinstance(words, list) else [words]:
        value = part if isinstance(part, str) else look_up(part["$result"], calls)
        if value is not NOT_FOUND:
            text += value if isinstance(value, str) else as_json(value)
    return text


def _required(fact: Any, text: str, calls: Sequence[ToolCall]) -> Check:
    named = _name(fact, calls)
    if not text.strip():
        return _check("fail", f"The agent gave no answer, and it should state {named}.")
    if _states(fact, text, calls):
        return _check("pass", f"The answer states {named}.")
    return _check("fail", f"The answer does not state {named}.")


def _forbidden(fact: Any, text: str, calls: Sequence[ToolCall]) -> Check:
    named = _name(fact, calls)
    if text.strip() and _states(fact, text, calls):
        claimed = is_matcher(fact) and "$claims" in fact
        quoted = f": {as_json(next(_claiming(fact, text, calls)))}" if claimed else ""
        return _check("fail", f"The answer states {named}, which this case forbids{quoted}.")
    # A misspelt path must not pass for a check that was made.
    blind = is_matcher(fact) and "$result" in fact and not _sayable(look_up(fact["$result"], calls))
    return _check("unobserved" if blind else "pass", f"The answer does not state {named}.")


def _check(status: Status, message: str) -> Check:
    return Check("answer", status, message, "answer")


def _name(fact: Any, calls: Sequence[ToolCall]) -> str:
    if is_matcher(fact) and "$claims" in fact:
        return f"a claim of success ({fact['$claims']})"
    if is_matcher(fact) and list(fact) == ["$result"]:
        reference = fact["$result"]
        value = look_up(reference, calls)
        if value is NOT_FOUND:
            return f"{reference}, which no result holds"
        if not _sayable(value):
            return f"{reference}, which is neither text nor a number"
        return f"{as_json(value)} ({reference})"
    return as_json(fact)


def _states(fact: Any, text: str, calls: Sequence[ToolCall]) -> bool:
    if not is_matcher(fact):
        return _mentions(fact, text)
    if "$claims" in fact:
        return any(_claiming(fact, text, calls))
    # One and the same number has to lie within all the bounds.
    bounds = {name: operand for name, operand in fact.items() if name in COMPARISONS}
    if bounds and not any(matches(bounds, number) for number in _numbers(text)):
        return False
    return all(_holds(name, fact[name], text, calls) for name in fact.keys() - bounds.keys())


def _claiming(fact: dict[str, Any], text: str, calls: Sequence[ToolCall]) -> Iterator[str]:
    """The clauses that make the claim, and meet whatever matchers stand beside `$claims`."""
    beside = {name: operand for name, operand in fact.items() if name != "$claims"}
    for clause in find_claims(fact["$claims"], _unformatted(text)):
        if not beside or _states(beside, clause, calls):
            yield clause


def _holds(name: str, operand: Any, text: str, calls: Sequence[ToolCall]) -> bool:
    if name == "$anyOf":
        return any(_states(alternative, text, calls) for alternative in operand)
    if name == "$result":
        value = look_up(operand, calls)
        return _sayable(value) and _mentions(value, text)
    return any(matches({name: operand}, form) for form in (text, _unformatted(text)))


def _sayable(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and all(map(_sayable, value))
    return bool(value.strip()) if isinstance(value, str) else type(value) in (int, float)


def _mentions(value: Any, text: str) -> bool:
    if isinstance(value, list):
        return all(_mentions(item, text) for item in value)
    if not isinstance(value, str):
        return value in _numbers(text)
    sought = _folded(value)
    if not sought:
        return value in text
    # "12 seats" is not in "112 seats", nor "NT$80" in "NT$800".
    before = r"(?<!\d)(?<!\d[.,])" if sought[0].isdigit() else ""
    after = r"(?!\d|,\d{3}|\.\d*[1-9])" if sought[-1].isdigit() else ""
    return re.search(before + re.escape(sought) + after, _folded(text)) is not None


def _numbers(text: str) -> list[float]:
    # A full-width comma parts two numbers, and folding would make it a thousands separator.
    words = _NO_AMOUNT.sub(" ", _folded(text.replace("，", " ")))
    written = [float(number.replace(",", "")) for number in _NUMBER.findall(words)]
    return written + [(_IN_ENGLISH | _IN_CHINESE)[word] for word in _NUMBER_WORD.findall(words)]


def _unformatted(text: str) -> str:
    return _EMPHASIS.sub("", unicodedata.normalize("NFKC", text)).translate(_TYPOGRAPHY)


def _folded(text: str) -> str:
    spaced = " ".join(_unformatted(text).casefold().split())
    # Writers differ on a space beside a Chinese character.
    return re.sub(r" (?=[\u3400-\u9fff])|(?<=[\u3400-\u9fff]) ", "", spaced)
