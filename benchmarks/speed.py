"""Every benchmark's figures, and then each target beside what was measured.

    scripts/bench [NAME ...]

Each benchmark has a process of its own, so that none inherits another's memory or settings.
"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from types import ModuleType
from typing import Any

from rig import Cluster, Row

BENCHMARKS = (
    "throughput",
    "registering",
    "isolation",
    "search",
    "history",
    "in_browser",
    "whole_errand",
    "on_django",
    "remote",
    "importing",
)


def run(name: str) -> list[Row]:
    benchmark, rows = import_module(name), []
    print(f"\n## {name}\n", flush=True)
    for report in _reports(benchmark):
        benchmark.show(report)
        rows += benchmark.rows(report)
    return rows


def _reports(benchmark: ModuleType) -> Iterator[Any]:
    match benchmark.__name__:
        case "search":
            yield benchmark.measure()
            with Cluster() as cluster:
                yield benchmark.measure(cluster.new_database())
        case "throughput" | "on_django" | "remote":
            with Cluster() as cluster:
                yield benchmark.measure(cluster.new_database())
        case _:
            yield benchmark.measure()


def show(rows: list[Row]) -> None:
    print("\n| Measure | Measured | Target | Met |\n| --- | --: | --- | --- |")
    for name, value, sign, target in rows:
        if target is None:
            print(f"| {name} | {value:.2f} | | |")
            continue
        met = value >= target if sign == "≥" else value <= target
        print(f"| {name} | {value:.2f} | {sign} {target:g} | {'yes' if met else '**no**'} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no benchmark is called {', '.join(sorted(unknown))}")
    rows = []
    for name in names:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            rows += process.submit(run, name).result()
    show(rows)


if __name__ == "__main__":
    main()
