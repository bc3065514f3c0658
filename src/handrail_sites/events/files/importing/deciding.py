"""Pairing rows with their candidates. Where two pairings are equally likely, neither is chosen."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from handrail_sites.events.event import Event
from handrail_sites.events.files.importing.questions import (
    ADD,
    ALIKE,
    TWIN,
    Answers,
    Candidate,
    Question,
    Undecided,
    key_of_all,
)

Decisions = dict[Question, Event | None]  # None is a new event
_Rank = Callable[[Candidate], float]
_PASSES = 10


def presumptions(questions: Sequence[Question]) -> dict[Question, Event]:
    """The rows that need no asking, because nothing is as likely as their presumed event."""
    serious = {
        question: [each for each in question.candidates if each.presumed or each.agreement >= ALIKE]
        for question in questions
        if question.candidates
    }
    pairs = _best_for_each_other(serious, lambda candidate: candidate.agreement)
    return {question: best.event for question, best in pairs if best.presumed}


def decide(questions: Sequence[Question], answers: Answers) -> Decisions:
    """Raises `Undecided` unless the answers settle every row."""
    decided = _answered_singly(questions, answers.by_key) if answers.by_key else {}
    rest = [each for each in questions if each not in decided]
    is_void = answers.others_of is not None and answers.others_of != key_of_all(questions)
    if answers.others == "update" and not is_void:
        _update_the_likeliest(rest, decided, least=0)
    elif answers.others == "add" and not is_void:
        decided |= {each: None for each in rest if each.can_add}
        _update_the_likeliest([each for each in rest if each.is_renumbered], decided, least=TWIN)
    if len(decided) < len(questions):
        raise Undecided(questions, [each for each in questions if each not in decided])
    return decided


def _answered_singly(questions: Sequence[Question], by_key: Mapping[str, str]) -> Decisions:
    decided: Decisions = {}
    wanting = defaultdict(list)
    for question in questions:
        answer = by_key.get(question.key)
        if answer == ADD and question.row.is_whole:
            decided[question] = None
        for position, candidate in enumerate(question.candidates):
            if answer == str(position):
                wanting[candidate.event.id].append((question, candidate.event))
    # Rows that were given one event are asked about again.
    return decided | dict(pairs[0] for pairs in wanting.values() if len(pairs) == 1)


def _update_the_likeliest(questions: list[Question], decided: Decisions, least: int) -> None:
    """Each pairing takes an event from the other rows, which may settle those in turn."""
    taken = {event.id for event in decided.values() if event}
    for _ in range(_PASSES):
        free = {
            question: [
                each
                for each in question.candidates
                if each.event.id not in taken and each.agreement >= least
            ]
            for question in questions
        }
        for question, best in _best_for_each_other(free, _likelihood):
            # An event that is not listed may be as likely as a merely alike one.
            if not question.crowded or _likelihood(best) > ALIKE:
                decided[question] = best.event
                taken.add(best.event.id)
        for question, candidates in free.items():
            if not candidates and question.row.is_whole and not question.crowded:
                decided[question] = None
        questions = [each for each in questions if each not in decided]
        if len(questions) == len(free):
            return


def _likelihood(candidate: Candidate) -> float:
    return candidate.agreement + (0.5 if candidate.tie else 0)


def _best_for_each_other(
    options: Mapping[Question, list[Candidate]], rank: _Rank
) -> Iterator[tuple[Question, Candidate]]:
    claims = defaultdict(list)
    for candidates in options.values():
        for candidate in candidates:
            claims[candidate.event.id].append(candidate)
    winners = {id: _only_best(rivals, rank) for id, rivals in claims.items()}
    for question, candidates in options.items():
        best = _only_best(candidates, rank)
        if best and winners[best.event.id] is best:
            yield question, best


def _only_best(candidates: list[Candidate], rank: _Rank) -> Candidate | None:
    highest = max(map(rank, candidates), default=0)
    best = [each for each in candidates if rank(each) == highest]
    return best[0] if len(best) == 1 else None
