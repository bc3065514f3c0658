"""The organiser's answers about rows that resemble an event, as the preview's address holds them.

Each answer names the key of what was asked, so none can pass to a question that was never shown.
"""

from collections.abc import Mapping

from handrail_sites.events.files.importing import Answers, Similar

ROW = "row-"  # and a question's key, as the name of its radio buttons

_FOR_ALL: dict[str, Similar] = {"update": "update", "add": "add"}


def gathered(query: Mapping[str, str]) -> str:
    """The answers of earlier pages, and those just sent, as one text."""
    by_key = _by_key(query.get("answers", ""))
    by_key |= {name.removeprefix(ROW): query[name] for name in query if name.startswith(ROW)}
    return ".".join(f"{key}-{answer}" for key, answer in by_key.items())


def read_answers(answers: str, others: str) -> Answers:
    """`others` is such as "update-KEY", with the key of all the questions."""
    answer, _, key = others.partition("-")
    return Answers(_by_key(answers), _FOR_ALL.get(answer), key)


def _by_key(answers: str) -> dict[str, str]:
    parts = (each.partition("-") for each in answers.split(".") if each)
    return {key: answer for key, _, answer in parts}
