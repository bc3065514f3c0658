"""Which event each row means: first the rows that leave no doubt, then those that need weighing."""

from collections import defaultdict
from collections.abc import Sequence

from handrail_sites.events.event import Event
from handrail_sites.events.files.importing.candidates import drop_claimed, gather_candidates
from handrail_sites.events.files.importing.deciding import decide, presumptions
from handrail_sites.events.files.importing.drafting import PlanDraft
from handrail_sites.events.files.importing.identity import Identity, NearMatches, plain
from handrail_sites.events.files.importing.merging import start_if_new
from handrail_sites.events.files.importing.problems import Unreadable
from handrail_sites.events.files.importing.questions import (
    Answers,
    Candidate,
    Question,
)
from handrail_sites.events.files.importing.resemblance import agreement
from handrail_sites.events.files.importing.row import Row


def match_rows(draft: PlanDraft, rows: Sequence[Row], answers: Answers) -> int:
    """Puts every row into the draft, and says for how many it needed the answers."""
    named = _by_id(draft, [row for row in rows if "id" in row.stated])
    unnamed = _by_identity(draft, [row for row in rows if "id" not in row.stated])
    # A row with no ID may repeat one that has an ID, and then goes where that one goes.
    leaders = {each.identity: each for each in named} if unnamed else {}
    leaders.pop(None, None)
    repeats = [each for each in unnamed if each.identity in leaders]
    doubtful = named + [each for each in unnamed if each.identity not in leaders]

    gather_candidates(draft, doubtful)
    presumed = presumptions(doubtful)
    for question, event in presumed.items():
        draft.adopt(question.row, question.identity, event.id)
    doubtful = [each for each in doubtful if each not in presumed and not each.row.only_if_known]
    for question in doubtful:
        drop_claimed(draft, question)
        question.candidates.sort(key=lambda each: -each.agreement)
    draft.refuse_if_faulty()

    asked = [each for each in doubtful if each.candidates]
    asked.sort(key=lambda each: each.row.number)
    decided = decide(asked, answers)
    for question in asked:
        if chosen := decided[question]:
            draft.adopt(question.row, question.identity, chosen.id)
    draft.add([(each.row, each.identity) for each in doubtful if not decided.get(each)])
    if repeats:
        events = {id(row): event_id for event_id, (row, _) in draft.taken.items()}
        for question in repeats:
            if event_id := events.get(id(leaders[question.identity].row)):
                draft.update(question.row, event_id)
    draft.refuse_if_faulty()
    return len(asked)


def _by_id(draft: PlanDraft, rows: list[Row]) -> list[Question]:
    known = draft.stock.known_as([row.stated["id"] for row in rows])
    doubtful = []
    for row in rows:
        ids = known.get(row.stated["id"], [])
        if len(ids) == 1 and not (row.is_whole and row.is_numbered):
            draft.update(row, ids[0])
        elif ids or row.split or not row.only_if_known:
            question = _question(draft, row)
            if question is None:
                continue
            question.candidates = [_by_number(question, draft.stock.events[id]) for id in ids]
            twins = [each for each in question.candidates if each.is_twin]
            if len(twins) == 1:
                draft.update(row, twins[0].event.id)
            else:
                doubtful.append(question)
    return doubtful


def _by_number(question: Question, event: Event) -> Candidate:
    """A number is believed unless both the title and the day are others."""
    believed = (
        question.identity is None
        or question.identity.title == plain(event.title)
        or question.identity.start == event.starts_at.timestamp()
        or question.day == event.starts_at.date()
    )
    return Candidate(event, agreement(question, event), "number", believed)


def _by_identity(draft: PlanDraft, rows: list[Row]) -> list[Question]:
    questions = list(filter(None, (_question(draft, row) for row in rows)))
    identities = {each: each.identity for each in questions if each.identity}
    draft.stock.load_starting_at(identity.start for identity in identities.values())
    exact: dict[Identity, list[str]] = defaultdict(list)
    for event in draft.as_planned() if rows else ():
        exact[Identity.of(event)].append(event.id)

    # Exact matches go first, so that a vaguer row cannot take another row's event.
    unmatched = {}
    for question, identity in identities.items():
        if identity in exact:
            draft.update_the_only(question.row, exact[identity])
        else:
            unmatched[question] = identity
    occasions = {identity[:2] for identity in unmatched.values()}
    near = NearMatches(
        (event_id, identity)
        for identity, ids in exact.items()
        for event_id in ids
        if identity[:2] in occasions and event_id not in draft.taken
    )
    doubtful = [each for each in questions if each.identity is None]
    for question, identity in unmatched.items():
        if ids := near.take(identity):
            draft.update_the_only(question.row, ids)
        else:
            doubtful.append(question)
    return doubtful


def _question(draft: PlanDraft, row: Row) -> Question | None:
    """None for a row whose start is no moment, such as one in the hour that clocks skip."""
    if not row.is_whole:
        return Question(row, None, None)
    try:
        start, stated = start_if_new(row), row.stated
    except Unreadable as fault:
        draft.note_fault(row, fault)
        return None
    place = stated.get("location"), stated.get("venue", "")
    identity = Identity.made_of(stated["title"], int(start.timestamp()), *place)
    return Question(row, identity, start.date())
