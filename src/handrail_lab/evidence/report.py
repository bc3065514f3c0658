"""One HTML file that shows every attempt in a folder and needs nothing beside it."""

from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from handrail_lab.evidence.record import Record
from handrail_lab.evidence.scores import describe_rate, group_by, summarise
from handrail_lab.grading import LAYERS
from handrail_lab.text import as_json

# Attempts that differ in any of these are never added into one score.
_ONE_SCORE = ("revision", "clean", "changes", "agent", "site")


def render_report(records: Sequence[Record], folder: Path) -> str:
    def embedded(record: Record, name: str) -> str:
        image = (folder / record["folder"] / name).read_bytes()
        return f"data:image/png;base64,{b64encode(image).decode()}"

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"json": as_json, "rate": describe_rate}
    source = files(__package__).joinpath("report.html").read_text("utf-8")
    template = environment.from_string(source)
    scores = [
        {
            "first": group[0],
            "cases": [
                {**summarise(attempts), "attempts": attempts}
                for attempts in group_by(group, "id", "caseDigest")
            ],
        }
        for group in group_by(records, *_ONE_SCORE)
    ]
    return template.render(scores=scores, records=records, layers=LAYERS, embedded=embedded)
