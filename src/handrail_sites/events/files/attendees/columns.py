"""The row that names a list's columns, and what each name stands for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from handrail_sites.events.files.importing.tables.header import HEADER_WITHIN, Header, Line
from handrail_sites.events.questions import MAX_LABEL, EventQuestion
from handrail_sites.text import fold

ANSWER = "answer:"  # and a question's ID, as a field

# From the surest names to the least sure. Only the surest that a file has are read, so a buyer's
# address is not taken for that of each attendee.
_NAMES = {
    "name": (
        "attendee name, participant name, guest name, registrant name, 參加者姓名, 參加人姓名, "
        "報名者姓名, 報名人姓名, 學員姓名, 出席者姓名",
        "name, full name, your name, your full name, first and last name, 姓名, 您的姓名, "
        "你的姓名, 全名, 大名, 您的大名, 真實姓名, 中文姓名, 氏名",
        "attendee, participant, guest, registrant, member, member name, contact name, "
        "display name, 參加者, 參加人, 報名者, 報名人, 學員, 聯絡人姓名, 聯絡人, 英文姓名",
        "buyer name, nickname, 訂購人姓名, 訂購人, 暱稱, 稱呼, 名稱",
    ),
    "first_name": (
        "attendee first name",
        "first name, given name, forename, first, 名字, 名",
        "buyer first name",
    ),
    "last_name": (
        "attendee last name, attendee surname",
        "last name, family name, surname, last, 姓氏, 姓",
        "buyer last name",
    ),
    "email": (
        "attendee email, participant email, guest email, registrant email, 參加者 email, "
        "參加人 email, 報名者 email, 報名人 email, 參加者信箱, 參加人電子郵件, 參加者電子郵件",
        "email, email address, your email, your email address, mail, mail address, 電子郵件, "
        "電子郵件地址, 電子郵件信箱, 電子信箱, 電子郵箱, 信箱, 郵箱, 電郵, email 信箱, email 地址",
        "contact email, work email, 聯絡人 email, 聯絡信箱, 聯絡 email, 常用信箱",
        "buyer email, order email, 訂購人 email",
    ),
    "paid": (
        "paid, has paid, is paid, fee paid, payment status, payment received, 已付款, 已繳費, "
        "已匯款, 是否付款, 是否繳費, 是否已付款, 是否已繳費, 付款狀態, 繳費狀態, 票券付款狀態",
        "payment, 付款, 繳費",
    ),
    "status": (
        "status, attendee status, registration status, approval status, ticket status, rsvp, "
        "狀態, 報名狀態, 票券狀態",
        "order status, 訂單狀態",
    ),
    "registration": ("registration id",),
    # An export's, which say what happened on this site.
    "history": ("registered at, checked in at, from waiting list, origin, awaits confirmation",),
}
# A form's heading is often a whole question, such as "What is your name?".
_SENTENCES = {
    "name": re.compile(r"(?:your(?:full)?name|[您你]的(?:姓名|大名|名字)(?:是什么)?|[写入]姓名)$"),
    "email": re.compile(
        r"(?:your|[您你]的|[写入])(?:email|电子邮件|电子信箱|信箱)(?:address|地址)?"
    ),
}
_AS_A_SENTENCE = 2
# How Google Forms begins a download that has the respondents' addresses, in the second column.
_GOOGLE_FORMS = (("Timestamp", "Username"), ("時間戳記", "使用者名稱"))
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# Forms number their questions, and a heading that they would repeat.
_NUMBERING = re.compile(r"^\s*q?\d{1,2}\s*[.、):]|\d\s*$")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_SCRIPTS = re.compile(r"[a-z]+|[^a-z]+")
_OR = re.compile(r"/|或| or ")


@dataclass(frozen=True)
class ListHeader(Header):
    @property
    def missing(self) -> str | None:
        return None if self.positions.keys() & {"name", "first_name", "last_name"} else "name"


def best_header(lines: Iterable[Line], questions: Sequence[EventQuestion]) -> Header:
    """Of the first rows, the one that names most fields: a title may stand above it."""
    headers = (
        ListHeader(number, cells, _positions(cells, questions))
        for number, cells in islice(lines, HEADER_WITHIN)
    )
    return max(headers, key=lambda header: header.merit, default=ListHeader(0, (), {}))


def heading_with_id(label: str, question_id: str) -> str:
    """For a question whose words alone would not tell its column from another."""
    return f"{label} ({question_id})"


def key(text: str) -> str:
    """Case, spacing and punctuation don't matter."""
    return _NOT_A_LETTER.sub("", fold(text))


def names_a_person(heading: str) -> bool:
    """Whether it is surely the heading of the name or the address, and so of no question."""
    field, rank = _known().get(key(heading), ("", 0))
    return field in ("name", "first_name", "last_name", "email") and rank <= 1


def _positions(names: Sequence[str], questions: Sequence[EventQuestion]) -> dict[str, list[int]]:
    free = {at: name for at, name in enumerate(names) if key(name[: 2 * MAX_LABEL])}
    positions = _take_answers(free, questions)
    ranked: dict[str, dict[int, list[int]]] = {}
    for at, name in free.items():
        meaning = _meaning(name) if len(name) <= 200 else None
        if meaning:
            field, rank = meaning
            ranked.setdefault(field, {}).setdefault(rank, []).append(at)
    if tuple(names[:2]) in _GOOGLE_FORMS and 1 in free:
        ranked.setdefault("email", {}).setdefault(_AS_A_SENTENCE, []).append(1)
    # "First name" and "Last name" say more than "Nickname" does.
    if "first_name" in ranked and min(ranked.get("name", [0])) > min(ranked["first_name"]):
        del ranked["name"]
    return positions | {field: ranks[min(ranks)] for field, ranks in ranked.items()}


def _take_answers(free: dict[int, str], questions: Sequence[EventQuestion]) -> dict[str, list[int]]:
    """Takes each question's column out of `free`."""
    open_to_questions = {
        at: (key(name), key(_NUMBERING.sub("", fold(name))))
        for at, name in free.items()
        if len(name) <= 2 * MAX_LABEL and not names_a_person(name)
    }
    positions: dict[str, list[int]] = {}
    wanted = [(each.id, heading_with_id(each.label, each.id)) for each in questions]
    wanted += [(each.id, each.label) for each in questions]
    # An ID such as "status" is not enough to take a column that has a meaning of its own.
    wanted += [(each.id, each.id) for each in questions if key(each.id) not in _known()]
    for question_id, heading in wanted:
        heading_key = key(heading)
        at = next((at for at, keys in open_to_questions.items() if heading_key in keys), None)
        if at is not None and ANSWER + question_id not in positions:
            positions[ANSWER + question_id] = [at]
            del open_to_questions[at], free[at]
    return positions


def _meaning(name: str) -> tuple[str, int] | None:
    """The field, and how sure that is: 0 is surest."""
    known = _known()
    if key(name) in known:
        return known[key(name)]
    plain = fold(name)
    bare = key(_NUMBERING.sub("", _REMARK.sub("", plain)))
    if bare in known:
        field, rank = known[bare]
        # "Name (emergency contact)" is less sure than "Name".
        return field, rank + bool(_REMARK.search(plain))
    # "姓名 Name" names its field in both languages, and "姓名/暱稱" in two ways.
    for parts in (_SCRIPTS.findall(bare), _OR.split(_REMARK.sub("", plain))):
        meanings = [known[key(part)] for part in parts if key(part) in known]
        if len(meanings) == len(parts) > 1 and len({field for field, _ in meanings}) == 1:
            return min(meanings)
    for field, sentence in _SENTENCES.items():
        if sentence.search(bare):
            return field, _AS_A_SENTENCE
    return None


@cache
def _known() -> dict[str, tuple[str, int]]:
    return {
        key(name): (field, rank)
        for field, ranks in _NAMES.items()
        for rank, names in enumerate(ranks)
        for name in names.split(",")
    }
