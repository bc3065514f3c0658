"""Whatever is done to an imported sheet, each row keeps its event unless the organiser is asked.

A row's description names it for the test, and plays no part in matching. Registrations belong to
an event's ID, so they have moved if that ID comes to have another row's description.
"""

import random
from dataclasses import dataclass

import pytest

from handrail_sites.events import event_store
from handrail_sites.events.files.importing import Answers, Undecided
from support.reimporting import imported, is_settled

NUMBERINGS = ["{}", "{:03}", "{}.0", "#{}"]
CHOICES = {
    "title": ["Reading club", "Rust night", "讀書會", "Walk", "Repair café"],
    "hour": [10, 14, 16, 19],
    "venue": ["Hall", "Roof", "Library"],
}


@dataclass
class Line:
    name: str
    day: int
    title: str
    hour: int
    venue: str
    id: str = ""


class Sheet:
    """Few titles, days and places, so that rows often look alike."""

    def __init__(self, seed):
        self.pick = random.Random(seed)
        self.lines = []
        self.numbering = self.pick.choice([None, *NUMBERINGS])
        for _ in range(6):
            self.insert()
        self.renumber()

    def __str__(self):
        return "id,title,start,venue,description\n" + "".join(
            f"{line.id},{line.title},2031-03-0{line.day} {line.hour}:00,{line.venue},{line.name}\n"
            for line in self.lines
        )

    def revise(self):
        """One correction to a row at most: with two, nothing need connect it with its event."""
        before = self._occasions()
        for line in self.pick.sample(self.lines, self.pick.randrange(3)):
            field = self.pick.choice(list(CHOICES))
            old = getattr(line, field)
            setattr(line, field, self.pick.choice(CHOICES[field]))
            if self._occasion(line) in before or len(self._occasions()) < len(self.lines):
                setattr(line, field, old)
        if self.pick.random() < 0.5:
            self.insert(avoiding=before)
        if self.pick.random() < 0.5:
            self.pick.shuffle(self.lines)
        if self.pick.random() < 0.3:
            self.numbering = self.pick.choice(NUMBERINGS)
        if self.pick.random() < 0.7:
            self.renumber()

    def insert(self, avoiding=frozenset()):
        while True:
            cells = {field: self.pick.choice(values) for field, values in CHOICES.items()}
            line = Line(f"row {len(self.lines)}", self.pick.randint(1, 4), **cells)
            if self._occasion(line) not in self._occasions() | avoiding:
                self.lines.insert(self.pick.randint(0, len(self.lines)), line)
                return

    def renumber(self):
        for number, line in enumerate(self.lines, 1):
            line.id = self.numbering.format(number) if self.numbering else ""

    def _occasions(self):
        return set(map(self._occasion, self.lines))

    @staticmethod
    def _occasion(line):
        return line.title, line.day, line.hour, line.venue


def truthful(questions):
    answers = {}
    for question in questions:
        names = [candidate.event.summary for candidate in question.candidates]
        name = question.row.stated["summary"]
        answers[question.key] = str(names.index(name)) if name in names else "add"
    return Answers(answers)


def names_by_id(db):
    return {event.id: event.summary for event in event_store.every(db)}


@pytest.mark.parametrize("seed", range(40))
def test_no_import_duplicates_an_event_or_moves_a_registration_without_asking(db, seed):
    sheet = Sheet(seed)
    imported(db, str(sheet))
    for _ in range(4):
        before, earlier = names_by_id(db), str(sheet)
        sheet.revise()
        try:
            imported(db, str(sheet))
        except Undecided as undecided:
            imported(db, str(sheet), answers=truthful(undecided.open))
        after, story = names_by_id(db), f"{earlier}\nbecame\n{sheet}"
        assert before.items() <= after.items(), story
        assert sorted(after.values()) == sorted(line.name for line in sheet.lines), story
        assert is_settled(db, str(sheet)), story
