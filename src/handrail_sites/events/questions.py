"""What an event asks of those who register, and what they answered."""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

QuestionType = Literal["text", "choice", "choices", "consent"]

MAX_QUESTIONS = 20
QUESTION_ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$"
MAX_LABEL = 500
MAX_OPTION = 200
MAX_ANSWER = 1000
# Characters of compact JSON that a result has for questions, beside its own words.
ROOM = 1000


class EventQuestion(NamedTuple):
    id: str
    label: str
    type: QuestionType = "text"
    options: tuple[str, ...] = ()
    required: bool = False

    @property
    def size(self) -> int:
        """How much of `ROOM` it takes."""
        return size_in_result(self._asdict())


class KeptAnswer(NamedTuple):
    """It keeps the question's words, so that no later edit loses it or changes what was agreed.

    `value` is a text or an option, several options, or whether the person consented. A question
    that was skipped or never asked has no answer.
    """

    id: str
    label: str
    value: str | tuple[str, ...] | bool


def size_in_result(value: object) -> int:
    """As the budget counts: in UTF-16 units, of which an emoji is two."""
    return len(_compact(value).encode("utf-16-le", "surrogatepass")) // 2


def as_stored(records: Iterable[EventQuestion | KeptAnswer]) -> str:
    listed = [each._asdict() for each in records]
    return _compact(listed) if listed else ""


def stored_questions(text: str) -> tuple[EventQuestion, ...]:
    if not text:
        return ()
    return tuple(
        EventQuestion(**each | {"options": tuple(each["options"])}) for each in json.loads(text)
    )


def stored_answers(text: str) -> tuple[KeptAnswer, ...]:
    answers = []
    for each in json.loads(text or "[]"):
        value = tuple(each["value"]) if isinstance(each["value"], list) else each["value"]
        answers.append(KeptAnswer(each["id"], each["label"], value))
    return tuple(answers)


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
