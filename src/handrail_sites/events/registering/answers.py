"""Answers as they are given, held against an event's questions. Consents are in `consents.py`."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import (
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapValidator,
)

from handrail import Input, Refusal
from handrail_sites.events.event import Event
from handrail_sites.events.questions import (
    MAX_ANSWER,
    EventQuestion,
    KeptAnswer,
    as_stored,
    size_in_result,
)
from handrail_sites.events.site import EventsCall

_BUDGET = 1500  # characters of a result, past which the library would cut a question short
_LONGEST_ID = 40


def _text_or_texts(value: object, read: ValidatorFunctionWrapHandler) -> object:
    """One plain sentence, where Pydantic would have one for each member of the union."""
    try:
        return read(value)
    except ValidationError:
        raise ValueError("Give text or a list of texts. Only the person gives consent.") from None


class GivenAnswer(Input):
    id: str = Field(max_length=_LONGEST_ID)
    value: Annotated[str | list[str] | None, WrapValidator(_text_or_texts)]


# Written out in place, so that an agent which follows no `$ref` can still register anyone.
_SCHEMA = {
    "type": "object",
    "properties": {
        "id": {
            "type": "string",
            "maxLength": _LONGEST_ID,
            "description": "The question's id, from data.questions.",
        },
        "value": {
            "anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}],
            "description": "The person's words, or an option exactly as listed; for type choices, "
            'a list of options. "" skips an optional question.',
        },
    },
    "required": ["id", "value"],
    "additionalProperties": False,
}
Answers = list[Annotated[GivenAnswer, WithJsonSchema(_SCHEMA)]]


def questions_version(event: Event) -> str:
    """For a form's state, by which `checked` tells that it showed other questions."""
    return hashlib.sha256(as_stored(event.questions).encode()).hexdigest()[:8]


def answerable(event: Event) -> list[EventQuestion]:
    return [question for question in event.questions if question.type != "consent"]


def checked(
    call: EventsCall, event: Event, given: Sequence[GivenAnswer], *, form: str = ""
) -> tuple[KeptAnswer, ...]:
    """The answers to keep, in the event's order. `form` is where missing ones can be given."""
    try:
        return _kept(event, given, form)
    except Refusal:
        version = questions_version(event)
        if call.state.get("questions", version) == version:
            raise
        # A conflict makes the page catch up, so the person gets the controls that they lacked.
        raise Refusal(
            "CONFLICT",
            "QUESTIONS_CHANGED",
            "The organiser has changed the questions. Check your answers, and send the form again.",
        ) from None


def left_out(event: Event, answers: Iterable[GivenAnswer | KeptAnswer]) -> list[EventQuestion]:
    """A question that was skipped on purpose is among the given answers, but not the kept."""
    mentioned = {answer.id for answer in answers}
    return [question for question in answerable(event) if question.id not in mentioned]


def as_many_as_fit(questions: Sequence[EventQuestion], room: int) -> dict[str, Any]:
    """Part of a result's `data`: whole questions, in at most `room` characters."""
    for count in range(len(questions), 0, -1):
        listing = _listing(questions, count)
        if size_in_result(listing) <= room:
            return listing
    return _listing(questions, 0) if questions else {}


def answer_lines(call: EventsCall, answers: Iterable[KeptAnswer]) -> list[tuple[str, str]]:
    """Each question with its answer, as a person reads them."""
    return [(answer.label, _in_words(call, answer)) for answer in answers]


def _in_words(call: EventsCall, answer: KeptAnswer) -> str:
    if isinstance(answer.value, bool):
        return call.say("Agreed") if answer.value else call.say("Not agreed")
    return answer.value if isinstance(answer.value, str) else "\n".join(answer.value)


def _kept(event: Event, given: Sequence[GivenAnswer], form: str) -> tuple[KeptAnswer, ...]:
    by_id = {question.id: question for question in event.questions}
    values: dict[str, str | tuple[str, ...]] = {}
    for answer in given:
        if answer.id not in by_id:
            message = "One of the answers is to a question that this event does not ask."
            raise _wrong(answer.id, message, answerable(event))
        if answer.id in values:
            raise _wrong(answer.id, "Two of the answers are to the same question.", [])
        values[answer.id] = _value(by_id[answer.id], answer.value or "")

    missing = [each for each in answerable(event) if each.required and not values.get(each.id)]
    if missing:
        optional = [each for each in left_out(event, given) if not each.required]
        raise _answers_required([*missing, *optional], form)
    answered = (question for question in event.questions if values.get(question.id))
    return tuple(KeptAnswer(each.id, each.label, values[each.id]) for each in answered)


def _value(question: EventQuestion, given: str | list[str]) -> str | tuple[str, ...]:
    """Empty for a question that is skipped."""
    if question.type == "consent":
        message = "A consent is not among the answers: only the person gives it, in the summary."
        raise _wrong(question.id, message, [], "Leave that one out, and call again.")
    if question.type == "choices":
        return _options(question, [given] if isinstance(given, str) else given)
    if not isinstance(given, str):
        raise _wrong(question.id, "This question takes one answer, not a list.", [question])
    if question.type == "choice":
        return "".join(_options(question, [given]))
    text = _plain(given)
    if len(text) > MAX_ANSWER:
        message = f"An answer can have at most {MAX_ANSWER:,} characters."
        raise _wrong(question.id, message, [question])
    return text


def _options(question: EventQuestion, given: list[str]) -> tuple[str, ...]:
    """In the organiser's order and spelling. A form changes line breaks, so both are made plain."""
    offered = {_plain(option): option for option in question.options}
    chosen = {_plain(each) for each in given if each}
    if not chosen <= offered.keys():
        raise _wrong(question.id, "That answer is not one of the question's options.", [question])
    return tuple(option for spelling, option in offered.items() if spelling in chosen)


def _plain(text: str) -> str:
    """Nobody sees a control character in the summary, but a terminal obeys one in an export."""
    lines = "\n".join(text.splitlines())
    return "".join(
        each for each in lines if each in "\n\t" or unicodedata.category(each) != "Cc"
    ).strip()


def _answers_required(questions: list[EventQuestion], form: str) -> Refusal:
    refusal = Refusal(
        "INVALID_INPUT",
        "ANSWERS_REQUIRED",
        "A required question has no answer.",
        "Ask the person the questions in data.questions, never making an answer up, then call "
        "again with all answers so far, the earlier ones too.",
        form=form,
    )
    return _with_questions(refusal, questions[0].id, questions)


def _wrong(
    id: str,
    message: str,
    questions: list[EventQuestion],
    next_action: str = "Correct the entry in answers that data.field names, and call again.",
) -> Refusal:
    refusal = Refusal("INVALID_INPUT", "INVALID_FIELD", message, next_action)
    return _with_questions(refusal, id, questions)


def _with_questions(refusal: Refusal, id: str, questions: list[EventQuestion]) -> Refusal:
    control = {"field": f"answers.{id}"}
    refusal.data = control
    if questions:
        listing = as_many_as_fit(questions, _BUDGET - size_in_result(refusal.result))
        # A question that is cut short is still better than none, with which no call could go on.
        refusal.data = control | (listing if listing["questions"] else _listing(questions, 1))
    return refusal


def _listing(questions: Sequence[EventQuestion], count: int) -> dict[str, Any]:
    listing: dict[str, Any] = {"questions": [each._asdict() for each in questions[:count]]}
    if count < len(questions):
        listing["moreQuestions"] = len(questions) - count
    return listing
