"""Columns whose names other sheets use for other things, such as "Host" or "短網址".

They never refuse a file. One that is refused is tried again without them, and a note says why.
"""

from collections.abc import Mapping

from handrail_sites.events.files.importing.problems import N_, FileProblem, ImportRefused, excerpt

_GIVEN_UP = N_('The column "%(name)s" was ignored, because of row %(row)s. %(cause)s')


def to_give_up(fields: Mapping[str, str], refused: ImportRefused) -> dict[str, FileProblem]:
    """Of the optional fields, given by their columns, those to do without. Each has its note.

    They are those that the problems name. If none is named, any may be the cause.
    """
    first = {problem.column: problem for problem in reversed(refused.problems)}
    named = [column for column in fields if excerpt(column) in first]
    notes = {}
    for column in named or fields:
        cause = first.get(excerpt(column), refused.problems[0])
        values = {"name": excerpt(column), "row": str(cause.row)}
        notes[fields[column]] = FileProblem(None, None, _GIVEN_UP, values, cause.option, cause)
    return notes
