import json
import subprocess
from xml.etree import ElementTree

import pytest

from handrail_lab.errors import LabError
from handrail_lab.evidence.folder import read_records, verify
from handrail_lab.evidence.junit import as_junit, writing_junit
from handrail_lab.evidence.progress import RunProgress
from handrail_lab.grading import Check
from support import commands
from support.lab_cli import saved
from support.lab_library import SECRETS, case, expect
from support.lab_records import OPINION, WRONG, record


def progress_of(*records, planned=(), runs=1):
    progress = RunProgress([*(each["id"] for each in records), *planned], runs)
    for each in records:
        progress.attempts[each["id"]].append(each)
    return progress


def endings(xml):
    """By case, its first element, unless that is only its output."""
    tests = ElementTree.fromstring(xml).iter("testcase")
    return {test.get("name"): None if test[0].tag == "system-out" else test[0] for test in tests}


def test_each_verdict_has_its_element_and_its_count():
    made = [record("GOOD"), record("BAD", WRONG), record("RIG", error="No page.")]
    xml = as_junit(progress_of(*made, planned=["LATER"]))
    found = endings(xml)
    assert found.pop("GOOD") is None
    assert {name: (each.tag, each.get("message")) for name, each in found.items()} == {
        "BAD": ("failure", "tool_selection: The wrong tool."),
        "RIG": ("error", "No page."),
        "LATER": ("skipped", "Not run. The run ended early."),
    }
    suite = ElementTree.fromstring(xml).find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == list("4111")


def test_case_passes_only_if_every_attempt_was_made_and_passed():
    made = [record("FLAKY"), record("FLAKY", OPINION), record("CUT")]
    found = endings(as_junit(progress_of(*made, runs=2)))
    assert found["FLAKY"].get("message") == "answer (model-labelled): The judge says fail."
    assert found["CUT"].get("message").startswith("1 of 2 attempts were made.")


def test_any_text_of_a_page_leaves_the_file_valid():
    text = '</failure>]]>&"報名🎟' + "".join(map(chr, [*range(32), 0x7F, 0xD800, 0xFFFE, 0xFFFF]))
    found = endings(as_junit(progress_of(record("<A&B>", Check("ui", "fail", text)))))["<A&B>"]
    for kept in (found.get("message"), found.text):
        assert '</failure>]]>&"報名🎟\\u0000' in kept
        assert kept.endswith("\\ud800\\ufffe\\uffff")


def test_interrupted_run_leaves_what_it_had_finished(tmp_path):
    file, progress = tmp_path / "new" / "junit.xml", progress_of(record("DONE"), planned=["NEXT"])
    with pytest.raises(KeyboardInterrupt), writing_junit(file, progress):
        raise KeyboardInterrupt
    found = endings(file.read_bytes())
    assert (found["DONE"], found["NEXT"].tag) == (None, "skipped")


@pytest.mark.parametrize(
    ("junit", "cause"),
    [
        (".", "Is a directory"),
        ("cases.json/junit.xml", "its folder is a file"),
        ("cases.json", "would overwrite cases.json"),
        ("out", "would damage the evidence"),
        ("out/report.html", "would damage the evidence"),
        ("out/attempts/junit.xml", "would damage the evidence"),
    ],
)
def test_bad_path_is_refused_before_the_run(library, tmp_path, monkeypatch, junit, cause):
    monkeypatch.chdir(tmp_path)
    cases = saved(tmp_path / "cases.json", [case()])
    done = commands.run("eval", cases, "--url", library.url, "--out", "out", "--junit", junit)
    assert cause in done.failure
    assert (list(tmp_path.iterdir()), json.loads(cases.read_text())) == ([cases], [case()])


def test_file_holds_no_secret_and_changes_neither_evidence_nor_revision(run, tmp_path, monkeypatch):
    git = ["git", "-C", tmp_path, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["commit", "--allow-empty", "--no-gpg-sign", "-m", "Start"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    monkeypatch.chdir(tmp_path)
    file, out = tmp_path / "junit.xml", tmp_path / "out"
    file.write_text("An earlier run's")
    leak = case(expect("search_books"), expect("leak", result="nothing"), flaw="unruly")
    run(leak, junit=file, out=out)
    assert "reader=[redacted]" in endings(file.read_bytes())["CASE-1"].get("message")
    assert [secret for secret in SECRETS if secret in file.read_text()] == []
    assert (verify(out), read_records(out)[0]["clean"]) == ([], True)


def test_run_that_cannot_start_leaves_no_earlier_pass(run, tmp_path):
    file = tmp_path / "junit.xml"
    file.write_bytes(as_junit(progress_of(record("CASE-1"))))
    with pytest.raises(LabError, match="PROVIDER:NAME"):
        run(case(), model="nobody", junit=file)
    assert endings(file.read_bytes())["CASE-1"].tag == "skipped"
