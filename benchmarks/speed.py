"""Every speed target beside what was measured, from one run. `scripts/bench` sets it up."""

from collections.abc import Iterator

import history
import in_browser
import remote
import search
import throughput
from rig import Cluster
from throughput import DETAILS, EXPRESS, OURS, SAVE, USUAL

Row = tuple[str, float, str, float]  # the measure, its value, "≥" or "≤", and the target


def load_rows(report: throughput.Report) -> Iterator[Row]:
    for tool, against_express in (DETAILS, 1.0), (SAVE, 0.6):
        ours, express, usual = (report.medians[name, tool] for name in (OURS, EXPRESS, USUAL))
        yield f"`{tool}` ÷ Express", ours.per_second / express.per_second, "≥", against_express
        yield f"`{tool}` ÷ usual Python", ours.per_second / usual.per_second, "≥", 4
        yield f"`{tool}`, p99 ÷ usual Python's", ours.p99 / usual.p99, "≤", 1
    yield "Resident memory under load, MB", max(report.megabytes), "≤", 120


def search_rows(database: str, report: search.Report) -> Iterator[Row]:
    yield f"Search on {database}, 100,000 events ÷ 10,000", report.mix.growth, "≤", 3
    yield f"`LIKE` ÷ search on {database}", report.mix.gain, "≥", 5


def main() -> None:
    with Cluster() as cluster:
        load = throughput.measure(cluster.new_database())
        searches = {
            "SQLite": search.measure(),
            "PostgreSQL": search.measure(cluster.new_database()),
        }
        reads = {"SQLite": remote.measure(), "PostgreSQL": remote.measure(cluster.new_database())}
    aged, calls = history.measure(), in_browser.measure()

    rows = list(load_rows(load))
    for database, report in searches.items():
        rows += search_rows(database, report)
    rows += [(f"{step}, with history ÷ without", b / a, "≤", 1.2) for step, (a, b) in aged.items()]
    rows += [
        (f"`{tool}` in Chromium ÷ an empty tool", a / b, "≤", 3) for tool, (a, b) in calls.items()
    ]
    for database, costs in reads.items():
        worst = max(cost.ratio for cost in costs.values())
        rows.append((f"A remote read on {database} ÷ the page's tool, at worst", worst, "≤", 2))
    print("| Measure | Measured | Target | Met |\n| --- | --: | --- | --- |")
    for name, value, sign, target in rows:
        met = value >= target if sign == "≥" else value <= target
        print(f"| {name} | {value:.2f} | {sign} {target} | {'yes' if met else '**no**'} |")

    for show, figures in (throughput.show, load), (history.show, aged), (in_browser.show, calls):
        print()
        show(figures)
    print()
    remote.show(reads)
    print("\n| Search, median ms | 10,000 events | 100,000 | `LIKE` |\n| --- | --: | --: | --: |")
    for database, report in searches.items():
        for row in report.mix, *report.worst:
            print(
                f"| {database}, {row.kind} | {row.small:.2f} | {row.large:.2f} | {row.like:.0f} |"
            )


if __name__ == "__main__":
    main()
