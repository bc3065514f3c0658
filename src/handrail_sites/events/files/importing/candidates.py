"""Every event that a doubtful row could be, and which of them it is presumed to be."""

from handrail_sites.events.files.importing.continuing import add_forerunners
from handrail_sites.events.files.importing.drafting import Draft
from handrail_sites.events.files.importing.questions import Question
from handrail_sites.events.files.importing.resemblance import add_lookalikes


def gather_candidates(draft: Draft, questions: list[Question]) -> None:
    for question in questions:
        drop_claimed(draft, question)
    add_forerunners(questions, draft.stock, draft.taken)
    add_lookalikes(questions, draft.stock, draft.taken)
    _presume_first_ids(draft, questions)
    _presume_earlier_answers(draft, questions)


def drop_claimed(draft: Draft, question: Question) -> None:
    question.candidates = [each for each in question.candidates if each.event.id not in draft.taken]


def _presume_first_ids(draft: Draft, questions: list[Question]) -> None:
    """A row that has been given an ID is the event that it would be without one."""
    named = [each for each in questions if each.candidates and "id" in each.row.stated]
    unnamed = draft.stock.never_named(each.event.id for one in named for each in one.candidates)
    for question in named:
        for position, candidate in enumerate(question.candidates):
            event = candidate.event
            if event.id in unnamed and question.identity and question.identity.fits(event):
                question.candidates[position] = candidate._replace(tie="id", presumed=True)


def _presume_earlier_answers(draft: Draft, questions: list[Question]) -> None:
    names = {
        each: each.identity.alias
        for each in questions
        if each.candidates and each.identity and "id" not in each.row.stated
    }
    known = draft.stock.known_as(list(names.values()))
    for question, name in names.items():
        for position, candidate in enumerate(question.candidates):
            if candidate.event.id in known.get(name, ()):
                question.candidates[position] = candidate._replace(tie="id", presumed=True)
