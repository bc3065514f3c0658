"""Names, addresses, payments and answers, as people and form services write them."""

import re
import unicodedata
from functools import cache

from handrail_sites.events.accounts.addresses import an_address
from handrail_sites.events.files.importing.problems import N_, Unreadable
from handrail_sites.events.files.importing.text import clean_text, folded
from handrail_sites.events.files.importing.values import yes_or_no
from handrail_sites.events.questions import MAX_ANSWER, EventQuestion

MAX_NAME = 80
MAX_EMAIL = 254

_NOTHING = {"", "-", "--", "---", "–", "—", "n/a", "na", "none", "无"}
# What Microsoft Forms and Eventbrite write for an address that they were not given.
_WITHHELD = ("anonymous", "info requested")
_HAN = re.compile(r"[\u3400-\u9fff\U00020000-\U0003ffff]+")
_AFTER_A_NAME = re.compile(r"[^<>@]*<([^<>]+)>")
_BETWEEN_OPTIONS = re.compile(r"\s*(?:[,;、|\n]\s*|$)")
_WORDS = {
    "paid": "paid, free, received, v, o, ○, √, ✔, ✔️, ✅, ☑, ok, 已付款, 已付, 已繳費, 已繳, "
    "已匯款, 已收款, 付款完成, 付款成功, 免費, 有",
    "unpaid": "unpaid, not paid, not yet, due, pending, outstanding, ✗, ✘, ❌, ☐, 未付款, 未付, "
    "未繳費, 未繳, 未匯款, 待付款, 尚未付款, 等待付款",
    "coming": "active, attending, going, approved, confirmed, registered, accepted, completed, "
    "valid, checked in, attended, 已報名, 報名成功, 報名完成, 正取, 有效, 已確認, 已報到, 參加",
    "not coming": "cancelled, canceled, refunded, deleted, declined, rejected, not attending, "
    "not going, withdrawn, expired, invited, pending approval, waitlist, waitlisted, waiting, "
    "waiting list, 已取消, 取消, 取消報名, 已退款, 已退票, 退票, 已過期, 無效, 不參加, 候補, 備取, "
    "待審核",
}


def is_nothing(text: str) -> bool:
    return folded(text[:20]) in _NOTHING


def read_name(whole: str, first: str, last: str) -> str:
    if not whole:
        # A Chinese name has the family's first, and no space.
        whole = last + first if _HAN.fullmatch(first + last) else f"{first} {last}"
    name = clean_text(whole, limit=MAX_NAME)
    if not any(
        character.isalnum() or unicodedata.category(character) == "So" for character in name
    ):
        raise Unreadable(N_("The name is missing."))
    return name


def read_address(text: str) -> str:
    """Empty for someone who has none."""
    written = unicodedata.normalize("NFKC", clean_text(text, limit=MAX_EMAIL))
    if is_nothing(written) or written.lower() in _WITHHELD:
        return ""
    named = _AFTER_A_NAME.fullmatch(written)
    try:
        return an_address((named[1] if named else written).removeprefix("mailto:").strip(" ,;"))
    except ValueError:
        template = N_('"%(value)s" is not one email address. Correct it, or leave the cell empty.')
        raise Unreadable(template, value=text) from None


def read_paid(text: str) -> bool:
    word = _word(text)
    if is_nothing(text) or word in ("paid", "unpaid"):
        return word == "paid"
    # An X is a tick in English and a no in Chinese.
    answer = None if folded(text[:20]) == "x" else yes_or_no(text)
    if answer is None:
        template = N_('"%(value)s" does not say whether this person has paid. Write yes or no.')
        raise Unreadable(template, value=text)
    return answer


def read_status(text: str) -> str | None:
    """One of "coming", "not coming", "paid" and "unpaid", or None if it is not known."""
    word = _word(text)
    if word is None and folded(text[:20]) in ("yes", "no", "是", "否"):
        return "coming" if yes_or_no(text) else "not coming"
    return word


def is_called_off(text: str) -> bool:
    """Such as "refunded", which ticket services also write where they say who has paid."""
    return _word(text) == "not coming"


def read_answer(question: EventQuestion, text: str) -> str | tuple[str, ...]:
    """Empty if there is none."""
    if question.type == "text":
        return clean_text(text, limit=MAX_ANSWER, between_lines="\n")
    option = _option(question, text)
    if option:
        return option if question.type == "choice" else (option,)
    several = _options(question, text) if question.type == "choices" else ()
    if several or is_nothing(text):
        return several
    raise Unreadable(
        N_('"%(value)s" is not among the options (%(options)s). Correct it, or add the option.'),
        value=text,
        options=", ".join(question.options),
    )


def _option(question: EventQuestion, text: str) -> str | None:
    if text in question.options:
        return text
    return next((each for each in question.options if folded(each) == folded(text)), None)


def _options(question: EventQuestion, text: str) -> tuple[str, ...]:
    """In the question's order. An option may itself hold a separator, so the longest goes first."""
    rest, chosen = folded(text.replace("\n", ";")), set()
    longest_first = sorted(question.options, key=len, reverse=True)
    while rest:
        for option in longest_first:
            after = rest.removeprefix(folded(option))
            gap = _BETWEEN_OPTIONS.match(after)
            if gap and after != rest:
                chosen.add(option)
                rest = after[gap.end() :]
                break
        else:
            return ()
    return tuple(option for option in question.options if option in chosen)


def _word(text: str) -> str | None:
    return _meanings().get(folded(text[:40].replace("_", " ")))


@cache
def _meanings() -> dict[str, str]:
    return {folded(word): key for key, words in _WORDS.items() for word in words.split(", ")}
