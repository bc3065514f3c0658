"""A release's evidence folder verifies, and today's lab adds to it with that release's cases."""

import json
import shutil

from .outside import handrail, tutorial_site


def attempts(folder):
    files = (path for path in (folder / "attempts").rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_released_evidence_verifies(release):
    handrail("verify", release / "evidence")


def test_a_new_run_adds_to_it_and_changes_no_earlier_attempt(release, tmp_path):
    folder = shutil.copytree(release / "evidence", tmp_path / "evidence")
    earlier = attempts(folder)
    with tutorial_site(release, tmp_path) as site:
        options = ["--url", site.url, "--out", folder, "--json"]
        report = json.loads(handrail("eval", release / "cases.json", *options, cwd=tmp_path))

    (case,) = report["cases"]
    assert (case["id"], case["verdict"], case["evidenceLevel"]) == ("WISH-01", "PASS", "E3")
    assert {"failureClass", "calls", "layers"} <= set(case)
    assert earlier.items() < attempts(folder).items()
    handrail("verify", folder)
    first = json.loads(min(folder.glob("attempts/*/attempt.json")).read_bytes())
    assert first["revision"][:7] in (folder / "report.html").read_text("utf-8")
