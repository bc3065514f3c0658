"""An event that asks questions, and what was answered."""

from handrail_sites.events.questions import EventQuestion, stored_answers
from support.events import ATTENDEE, PREPARE
from support.organising import MEETUP

JOB = EventQuestion("job", "What do you work on?", required=True)
MEAL = EventQuestion("meal", "Lunch", "choice", ("Meat", "素食"), required=True)
TOOLS = EventQuestion("tools", "Which tools do you use?", "choices", ("Git", "Vim", "Nix"))
NOTE = EventQuestion("note", "Anything else?")
CONDUCT = EventQuestion("conduct", "I will follow the code of conduct.", "consent", required=True)
PHOTOS = EventQuestion("photos", "You may publish photos of me.", "consent")
QUESTIONS = (NOTE, JOB, MEAL, TOOLS, CONDUCT, PHOTOS)

FORM = f"/events/{MEETUP}/register"


def answering(**values):
    """A tool's input."""
    return ATTENDEE | {"answers": [{"id": id, "value": value} for id, value in values.items()]}


def prepare(person, **values):
    return person.open(FORM).call(PREPARE, answering(**values))


def kept(site, table="registrations"):
    """The answers of the meetup's newest row there, by question."""
    newest = f"SELECT answers FROM {table} WHERE event_id = :id ORDER BY created_at DESC"
    return {each.id: each.value for each in stored_answers(site.rows(newest, id=MEETUP)[0][0])}
