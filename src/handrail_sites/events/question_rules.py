"""What an event's questions must be like, whether they come from a form or from a file."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from handrail_sites.events.questions import (
    MAX_LABEL,
    MAX_OPTION,
    MAX_QUESTIONS,
    QUESTION_ID_PATTERN,
    ROOM,
    EventQuestion,
    QuestionType,
)

_Part = Literal["id", "label", "type", "options"]
_Broken = tuple[_Part, str, Mapping[str, object]]


class QuestionProblem(NamedTuple):
    position: int  # of the question, from 0
    part: _Part  # the field of it to correct
    template: str
    values: Mapping[str, object]

    def translated(self, gettext: Callable[[str], str]) -> str:
        """One or two sentences. `call.say` serves as `gettext`."""
        return gettext(self.template) % self.values


def N_(template: str) -> str:
    """Mark a template for translation; it is translated when it is shown."""
    return template


def problem(questions: Sequence[EventQuestion]) -> QuestionProblem | None:
    """The first thing that is wrong with them."""
    if len(questions) > MAX_QUESTIONS:
        template = N_("An event can have at most %(limit)s questions.")
        return QuestionProblem(MAX_QUESTIONS, "label", template, {"limit": MAX_QUESTIONS})
    for position, question in enumerate(questions):
        for part, template, values in _broken_rules(question, questions[:position]):
            return QuestionProblem(position, part, template, {"number": position + 1, **values})
    return None


def _broken_rules(question: EventQuestion, earlier: Sequence[EventQuestion]) -> Iterator[_Broken]:
    if not question.label.strip():
        yield "label", N_("Question %(number)s has no words."), {}
    if len(question.label) > MAX_LABEL:
        template = N_("Question %(number)s is longer than the limit of %(limit)s characters.")
        yield "label", template, {"limit": MAX_LABEL}
    if not re.fullmatch(QUESTION_ID_PATTERN, question.id):
        template = N_("The ID of question %(number)s must be up to 40 letters, digits, _ and -.")
        yield "id", template, {}
    if any(each.id == question.id for each in earlier):
        template = N_('Question %(number)s has the ID of an earlier one, "%(id)s".')
        yield "id", template, {"id": question.id}
    if question.type not in get_args(QuestionType):
        template = N_("The type of question %(number)s must be text, choice, choices or consent.")
        yield "type", template, {}
    yield from _of_options(question)
    # A consent is never listed to an agent.
    if question.type != "consent" and question.size > ROOM:
        template = N_(
            "Question %(number)s is too long for an agent to be given whole. "
            "Shorten it or its options by %(excess)s characters, or split it in two."
        )
        yield "options" if question.options else "label", template, {"excess": question.size - ROOM}


def _of_options(question: EventQuestion) -> Iterator[_Broken]:
    options = question.options
    if question.type not in ("choice", "choices"):
        if options:
            yield "options", N_("Question %(number)s is no choice, so it takes no options."), {}
        return
    if not options:
        yield "options", N_("Question %(number)s needs options to choose from."), {}
    if not all(option.strip() and len(option) <= MAX_OPTION for option in options):
        template = N_("Each option of question %(number)s needs 1 to %(limit)s characters.")
        yield "options", template, {"limit": MAX_OPTION}
    for option, count in Counter(options).items():
        if count > 1:
            template = N_('Question %(number)s has the option "%(value)s" twice.')
            yield "options", template, {"value": option}
