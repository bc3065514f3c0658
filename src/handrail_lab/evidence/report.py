"""One HTML file that shows every attempt in a folder and needs nothing beside it."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from handrail_lab.evidence import descriptions
from handrail_lab.evidence.comparison import comparisons
from handrail_lab.evidence.record import Record
from handrail_lab.evidence.scores import scores_of
from handrail_lab.grading import LAYERS
from handrail_lab.text import as_json


def render_report(records: Sequence[Record], folder: Path) -> str:
    def embedded(record: Record, name: str) -> str:
        image = (folder / record["folder"] / name).read_bytes()
        return f"data:image/png;base64,{b64encode(image).decode()}"

    environment = Environment(
        loader=PackageLoader("handrail_lab.evidence"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "json": as_json,
        "rate": descriptions.describe_rate,
        "cost": descriptions.describe_cost,
        "number": descriptions.describe_number,
        "click": descriptions.describe_click,
    }
    scores = scores_of(records)
    return environment.get_template("report.html").render(
        scores=scores,
        comparisons=comparisons(scores),
        records=records,
        layers=LAYERS,
        embedded=embedded,
    )
