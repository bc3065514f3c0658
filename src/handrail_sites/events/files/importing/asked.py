"""What an event asks of those who register, as JSON states it."""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from handrail_sites.events import question_rules
from handrail_sites.events.event import MAX_SUMMARY
from handrail_sites.events.files.importing.problems import N_, Unreadable
from handrail_sites.events.files.importing.text import cell_text, clean_text
from handrail_sites.events.files.importing.values import yes_or_no
from handrail_sites.events.questions import MAX_QUESTIONS, EventQuestion


def are_questions(value: object) -> bool:
    """Whether it has this site's shape, or is null. Other programs have "questions" too."""
    if not isinstance(value, list):
        return value is None
    return all(isinstance(each, dict) and each.keys() <= {*EventQuestion._fields} for each in value)


def read_questions(written: str) -> tuple[EventQuestion, ...]:
    """Those that the file gives no ID have an empty one, for `identified` to fill in."""
    listed = json.loads(written)
    # One more than may be, which is enough for the rules to refuse.
    numbered = enumerate(listed[: MAX_QUESTIONS + 1], 1)
    questions = tuple(_question(number, item) for number, item in numbered)
    identified(questions, ())
    return questions


def identified(
    stated: Sequence[EventQuestion], before: Sequence[EventQuestion]
) -> tuple[EventQuestion, ...]:
    """Each with an ID, if they keep the rules. Its words find it again, and so its answers."""
    taken = {each.id for each in stated}
    questions = []
    for question in stated:
        id = question.id
        if not id:
            same = (each.id for each in before if each.label == question.label)
            id = next((each for each in same if each not in taken), _derived_id(question.label))
            while id in taken:
                id = _derived_id(id)
            taken.add(id)
        questions.append(question._replace(id=id))
    problem = question_rules.problem(questions)
    if problem:
        raise Unreadable(problem.template, field="questions", option=None, **problem.values)
    return tuple(questions)


def _question(number: int, item: dict[str, Any]) -> EventQuestion:
    given = {name: value for name, value in item.items() if value is not None}
    options = given.pop("options", [])
    if not isinstance(options, list):
        raise Unreadable(N_("The options of question %(number)s must be a list."), number=number)
    texts = {name: _text(value) for name, value in given.items()}
    required = yes_or_no(texts.get("required", "no"))
    if required is None:
        raise Unreadable(N_('"%(value)s" is neither yes nor no.'), value=texts["required"])
    kind: Any = texts.get("type", "choice" if options else "text").lower()
    label = texts.get("label", "")
    return EventQuestion(texts.get("id", ""), label, kind, tuple(map(_text, options)), required)


def _text(value: object) -> str:
    if isinstance(value, list | dict) or value is None:
        raise Unreadable(N_("Expected text or a number, not a list or an object."))
    return clean_text(cell_text(value), limit=MAX_SUMMARY)


def _derived_id(words: str) -> str:
    return "q-" + sha256(words.encode()).hexdigest()[:8]
