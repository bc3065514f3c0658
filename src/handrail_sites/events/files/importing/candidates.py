"""Every event that a doubtful row could be, and which of them it is presumed to be."""

from handrail_sites.events.files.importing.continuing import add_forerunners
from handrail_sites.events.files.importing.drafting import PlanDraft
from handrail_sites.events.files.importing.identity import plain
from handrail_sites.events.files.importing.questions import Candidate, Question
from handrail_sites.events.files.importing.resemblance import add_lookalikes, agreement

_CHUNK = 2000


def gather_candidates(draft: PlanDraft, questions: list[Question]) -> None:
    if draft.stock.is_empty:
        return
    for question in questions:
        drop_claimed(draft, question)
    add_forerunners(questions, draft.stock, draft.taken)
    add_lookalikes(questions, draft.stock, draft.taken)
    for start in range(0, len(questions), _CHUNK):
        _add_respelled(draft, questions[start : start + _CHUNK])
    _presume_first_ids(draft, questions)
    _presume_earlier_answers(draft, questions)


def drop_claimed(draft: PlanDraft, question: Question) -> None:
    question.candidates = [each for each in question.candidates if each.event.id not in draft.taken]


def _add_respelled(draft: PlanDraft, questions: list[Question]) -> None:
    """Saving a sheet can turn 001 into 1, which must not hide that its event has moved."""
    spellings = {each: each.row.other_spellings for each in questions if not each.candidates}
    known = draft.stock.known_as([name for names in spellings.values() for name in names])
    for question, names in spellings.items():
        for event_id in dict.fromkeys(id for name in names for id in known.get(name, ())):
            event = draft.stock.events[event_id]
            same_title = question.identity and question.identity.title == plain(event.title)
            if same_title and event_id not in draft.taken:
                question.candidates.append(Candidate(event, agreement(question, event), "spelling"))


def _presume_first_ids(draft: PlanDraft, questions: list[Question]) -> None:
    """A row that has been given an ID is the event that it would be without one."""
    named = [each for each in questions if each.candidates and "id" in each.row.stated]
    unnamed = draft.stock.never_named(each.event.id for one in named for each in one.candidates)
    for question in named:
        for position, candidate in enumerate(question.candidates):
            event = candidate.event
            if event.id in unnamed and question.identity and question.identity.fits(event):
                question.candidates[position] = candidate._replace(tie="id", presumed=True)


def _presume_earlier_answers(draft: PlanDraft, questions: list[Question]) -> None:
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
