"""Adding, changing, ordering and removing an event's questions. None of it touches an answer."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import Field
from sqlalchemy import Connection, select

from handrail import Input, Refusal, Summary
from handrail_sites.events import question_rules
from handrail_sites.events.event import Event
from handrail_sites.events.organiser.access import any_event, is_organiser
from handrail_sites.events.organiser.announcing.form import Line
from handrail_sites.events.organiser.changes import apply_changes
from handrail_sites.events.questions import EventQuestion, QuestionType, stored_answers
from handrail_sites.events.site import EventsCall, site
from handrail_sites.events.tables import registrations, waiting

_FAR_TOO_LONG = 5000  # up to here, `question_rules` has the better message


class QuestionForm(Input):
    event_id: str
    label: Line = Field(max_length=_FAR_TOO_LONG)
    type: QuestionType = "text"
    options: str = Field("", max_length=_FAR_TOO_LONG)  # one to a line
    required: bool = False


class QuestionEdit(QuestionForm):
    question_id: str
    seen: str = ""  # see fingerprint


class QuestionChoice(Input):
    event_id: str
    question_id: str


class QuestionMove(QuestionChoice):
    direction: Literal["up", "down"]


@site.write(tool=False, allow=is_organiser, label="Add question", done="The question is added.")
def add_question(call: EventsCall, form: QuestionForm) -> dict[str, str]:
    event = any_event(call, form.event_id, lock=True)
    question = _question_from(form, _new_id())
    _store_and_show(call, event, [*event.questions, question])
    return {"questionId": question.id}


@site.write(tool=False, allow=is_organiser, label="Edit question", done="The question is saved.")
def edit_question(call: EventsCall, form: QuestionEdit) -> dict[str, str]:
    event = any_event(call, form.event_id, lock=True)
    old = question_of(event, form.question_id)
    new = _question_from(form, old.id)
    if form.seen != fingerprint(old) and new != old:
        message = call.say(
            'Not saved yet: someone else has changed this question, to "%(label)s".'
            " Save again to replace theirs.",
            label=old.label,
        )
        raise Refusal("CONFLICT", "EDIT_CLASH", message)
    # Nobody is counted as having agreed to words that they never saw.
    if "consent" in (old.type, new.type) and (old.type, old.label) != (new.type, new.label):
        new = new._replace(id=_new_id())
        if answer_counts(call.db, event.id)[old.id]:
            call.tell(call.say("Saved as a new question. Earlier answers stay with the old words."))
    _store_and_show(call, event, [new if each == old else each for each in event.questions])
    return {"questionId": new.id}


@site.write(tool=False, allow=is_organiser, label="Move question", done="The question is moved.")
def move_question(call: EventsCall, move: QuestionMove) -> dict[str, str]:
    event = any_event(call, move.event_id, lock=True)
    asked = list(event.questions)
    position = asked.index(question_of(event, move.question_id))
    target = max(position - 1, 0) if move.direction == "up" else position + 1
    asked.insert(target, asked.pop(position))
    _store(call, event, asked)
    return {"questionId": move.question_id}


@site.consequential(
    tool=False, allow=is_organiser, label="Remove question", done="The question is removed."
)
def remove_question(call: EventsCall, choice: QuestionChoice) -> Summary:
    event = any_event(call, choice.event_id, lock=True)
    question = question_of(event, choice.question_id)
    lines = {
        call.say("Event"): event.title,
        call.say("Question"): question.label,
        call.say("People who answered"): answer_counts(call.db, event.id)[question.id],
    }
    note = call.say("It is no longer asked. Its answers stay in the attendee list and the CSV.")
    confirm = call.say("Remove question")
    return Summary(call.say("Remove this question?"), lines, note, confirm=confirm)


@remove_question.commit
def stop_asking(call: EventsCall, choice: QuestionChoice) -> None:
    event = any_event(call, choice.event_id, lock=True)
    _store_and_show(
        call, event, [each for each in event.questions if each.id != choice.question_id]
    )


def question_of(event: Event, question_id: str) -> EventQuestion:
    for question in event.questions:
        if question.id == question_id:
            return question
    raise Refusal("NOT_FOUND", "QUESTION_NOT_FOUND", "This event no longer has that question.")


def fingerprint(question: EventQuestion) -> str:
    return hashlib.sha256(repr(tuple(question)).encode()).hexdigest()[:12]


def answer_counts(db: Connection, event_id: str) -> Counter[str]:
    """By each question's ID, among those who have a seat or are in line."""
    counts: Counter[str] = Counter()
    for table in (registrations, waiting):
        current = table.c.status.in_(("active", "waiting", "offered"))
        for answers in db.scalars(
            select(table.c.answers).filter_by(event_id=event_id).where(current)
        ):
            counts.update(answer.id for answer in stored_answers(answers))
    return counts


def _new_id() -> str:
    """Random, so that no question inherits the answers to one that was removed."""
    return f"q{secrets.token_hex(4)}"


def _question_from(form: QuestionForm, id: str) -> EventQuestion:
    # The control is hidden for the other types, with whatever was in it.
    lines = form.options.splitlines() if form.type in ("choice", "choices") else []
    options = tuple(" ".join(line.split()) for line in lines if line.strip())
    return EventQuestion(id, form.label, form.type, options, form.required)


def _store_and_show(call: EventsCall, event: Event, asked: Sequence[EventQuestion]) -> None:
    _store(call, event, asked)
    call.go(f"/organiser/events/{event.id}/questions")


def _store(call: EventsCall, event: Event, asked: Sequence[EventQuestion]) -> None:
    problem = question_rules.problem(asked)
    if problem:
        message = problem.translated(call.say)
        raise Refusal("INVALID_INPUT", "INVALID_FIELD", message, data={"field": problem.part})
    apply_changes(call.db, [], [(event, replace(event, questions=tuple(asked)))], call.now)
