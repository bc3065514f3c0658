"""Fuzz one target with atheris: run.py TARGET FOLDER [libFuzzer's options]."""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["handrail_sites"]):
    # The readers that are otherwise imported on first use.
    from fuzz.targets import TARGETS

    import handrail_sites.events.files.importing.calendars
    import handrail_sites.events.files.importing.tables.workbook  # noqa: F401

name, folder, *options = sys.argv[1:]
if name not in TARGETS:
    sys.exit(f"There is no target {name}. Choose from: {', '.join(TARGETS)}")
target, seeds = TARGETS[name]
corpus = Path(folder, name)
corpus.mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(seeds):
    (corpus / f"seed-{number}").write_bytes(seed)
atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}-", *options], target)
atheris.Fuzz()
