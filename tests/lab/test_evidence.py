import asyncio
import json
import shutil
import subprocess

import pytest

from handrail_lab.chromium import open_chromium
from handrail_lab.errors import LabError
from handrail_lab.evidence.folder import appending_to, read_records, verify
from handrail_lab.evidence.record import evidence_level
from handrail_lab.evidence.revision import Revision, revision_of
from handrail_lab.evidence.scores import summarise, wilson_interval
from handrail_lab.redaction import Secrets
from support import commands
from support.lab_cli import saved
from support.lab_library import SECRETS, case, expect, running_library, shelving

FIRST = "attempts/0001-SHELVE"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Two runs into one folder: SHELVE fails in the first and passes in the second."""
    folder = tmp_path_factory.mktemp("evidence")
    leak = case(expect("search_books"), expect("leak"), id="LEAK", flaw="unruly")
    shout = case(expect("shout"), id="SHOUT", flaw="unruly")
    person = {"afterwards": [{"click": "#borrow"}]}
    loan = case(expect("prepare_loan"), id="LOAN", commitPath="/borrow", person=person)
    cases = saved(folder / "cases.json", [shelving(id="SHELVE"), leak, shout, loan])
    idle = saved(folder / "idle.json", {"SHELVE": []})
    with running_library() as library:
        command = ("eval", cases, "--url", library.url, "--out", folder / "out")
        assert commands.run(*command, "--script", idle).status == 1
        first_attempt = (folder / "out" / FIRST / "attempt.json").read_bytes()
        assert commands.run(*command).status == 0
    return folder / "out", first_attempt


@pytest.fixture
def out(original, tmp_path):
    return shutil.copytree(original[0], tmp_path / "out")


def latest(out, case_id):
    return {record["id"]: record for record in read_records(out)}[case_id]


def test_later_pass_leaves_the_earlier_failure_as_it_was(original, out):
    assert (out / FIRST / "attempt.json").read_bytes() == original[1]
    assert [r["verdict"] for r in read_records(out) if r["id"] == "SHELVE"] == ["FAIL", "PASS"]


def test_attempt_keeps_all_that_was_seen(out):
    record = latest(out, "SHELVE")
    catalogs = [{tool["name"] for tool in entry["catalog"]} for entry in record["timeline"]]
    assert ["shelve_book" in catalog for catalog in catalogs] == [False, False, True, True]
    assert record["prompt"][0]["content"] == "Find me the whale book."
    assert record["calls"][-1]["result"] == {"ok": True}
    assert [record["state"][at][0]["value"]["shelf"] for at in ("before", "after")] == [[], ["b1"]]
    assert [r["status"] for r in record["requests"] if r["method"] == "POST"] == [200, 200]
    assert record["browser"].startswith("Chromium 1")
    for entry in record["timeline"]:
        assert (out / record["folder"] / entry["screenshot"]).read_bytes().startswith(b"\x89PNG")


def test_steps_of_the_person_are_recorded_as_theirs(out):
    record = latest(out, "LOAN")
    assert [entry["by"] for entry in record["timeline"]] == ["setup", "agent", "person"]
    assert [r["by"] for r in record["requests"] if "/borrow" in r["url"]] == ["person"]
    assert [call["name"] for call in record["calls"]] == ["prepare_loan"]


def test_no_cookie_token_or_intent_is_kept(out):
    kept = b"".join(file.read_bytes() for file in out.rglob("*") if file.is_file())
    assert [secret for secret in SECRETS if secret.encode() in kept] == []
    assert latest(out, "LEAK")["calls"][1]["result"]["said"][0] == "reader=[redacted]"


@pytest.mark.parametrize("path", ["/manage/", "/waiting/", "/sign-in/", "/tools/save?b="])
def test_private_link_keeps_its_path_and_loses_its_token(path):
    assert Secrets().scrub(f"Open {path}cmVn.0123456789abcdef now") == f"Open {path}[redacted] now"


def test_screenshot_is_the_same_whichever_private_link_the_page_shows(run, tmp_path):
    run(case(expect("leak"), flaw="unruly"), runs=2, out=tmp_path)
    first, second = (file.read_bytes() for file in tmp_path.glob("attempts/*/02.png"))
    assert first == second


def test_report_stands_alone_and_page_text_stays_text(out, tmp_path):
    report = shutil.copy(out / "report.html", tmp_path / "alone.html")

    async def look():
        async with open_chromium() as chromium, chromium.profile() as profile:
            page = await profile.new_page()
            await page.goto(report.as_uri())
            return await page.evaluate(
                """async () => ({
                  scripts: document.scripts.length,
                  text: document.body.innerText,
                  widths: await Promise.all([...document.images].map(async (image) => {
                    image.loading = "eager";
                    await image.decode();
                    return image.naturalWidth;
                  })),
                })"""
            )

    seen = asyncio.run(look())
    assert seen["scripts"] == 0
    assert "<script>document.title = 'ran'</script>" in seen["text"]
    assert seen["widths"] == [1200] * len(list(out.rglob("*.png")))


def test_results_of_different_revisions_are_never_one_score(out):
    passed = latest(out, "SHELVE")
    with appending_to(out) as folder:
        for change in ({}, {"revision": "0" * 40}, {"changes": "other edits"}):
            folder.add({**passed, **change, "timeline": []}, {})
    report = (out / "report.html").read_text()
    assert report.count('<section class="score">') == 4
    assert report.count("2/2 = 100%") == 1


def append(path, content=b" "):
    path.write_bytes(path.read_bytes() + content)


def drop_the_failure_and_its_lines(out):
    shutil.rmtree(out / FIRST)
    lines = (out / "SHA256SUMS").read_text().splitlines(keepends=True)
    (out / "SHA256SUMS").write_text("".join(line for line in lines if FIRST not in line))


@pytest.mark.parametrize(
    ("tamper", "problem"),
    [
        (lambda out: append(out / FIRST / "attempt.json"), f"{FIRST}/attempt.json was changed"),
        (lambda out: append(out / FIRST / "01.png"), f"{FIRST}/01.png was changed"),
        (lambda out: append(out / "report.html"), "report.html was changed"),
        (lambda out: (out / FIRST / "01.png").unlink(), f"{FIRST}/01.png is missing"),
        (lambda out: shutil.rmtree(out / FIRST), f"{FIRST}/attempt.json is missing"),
        (lambda out: (out / "SHA256SUMS").unlink(), "SHA256SUMS is missing"),
        (lambda out: (out / "SEAL").unlink(), "SEAL is missing"),
        (lambda out: (out / "SEAL").write_text(""), "SEAL was changed"),
        (
            lambda out: (out / FIRST / "x.json").touch(),
            f"{FIRST}/x.json was not written by the lab",
        ),
        (drop_the_failure_and_its_lines, "SHA256SUMS was changed"),
    ],
)
def test_edited_or_deleted_evidence_fails_verification(out, tamper, problem):
    assert verify(out) == []
    tamper(out)
    assert problem in verify(out)


def test_verify_command_exits_by_what_it_finds(out, tmp_path):
    assert "Intact. Attempts: 5." in commands.run("verify", out).output
    record = out / FIRST / "attempt.json"
    record.write_text(json.dumps({**json.loads(record.read_text()), "verdict": "PASS"}))
    edited, empty = commands.run("verify", out), commands.run("verify", tmp_path)
    assert (edited.status, empty.status) == (1, 1)
    assert "attempt.json was changed" in edited.errors
    assert "There is no evidence" in empty.errors


def test_new_run_does_not_seal_over_damage(out):
    drop_the_failure_and_its_lines(out)
    with pytest.raises(LabError, match="fails verification"), appending_to(out):
        pass


def test_two_runs_cannot_write_one_folder(out):
    with appending_to(out), pytest.raises(LabError, match="Another run"), appending_to(out):
        pass


def test_revision_tells_clean_from_changed_and_ignores_the_evidence(tmp_path):
    assert revision_of(tmp_path) == Revision("unknown")
    git = ["git", "-C", tmp_path, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    (tmp_path / "site.js").write_text("1")
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Start"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "SEAL").touch()
    seen = [revision_of(tmp_path, tmp_path / "out")]
    for name, content in [("site.js", "2"), ("new.js", "1"), ("new.js", "2")]:
        (tmp_path / name).write_text(content)
        seen.append(revision_of(tmp_path, tmp_path / "out"))
    assert [revision.clean for revision in seen] == [True, False, False, False]
    assert len(set(seen)) == 4


@pytest.mark.parametrize(
    ("earlier", "both", "level"),
    [
        ({}, {}, "E5"),
        (None, {}, "E4"),
        ({"revision": "another"}, {}, "E4"),
        ({"verdict": "FAIL"}, {}, "E4"),
        ({"agent": "another:model"}, {}, "E4"),
        ({"caseDigest": "reworded"}, {}, "E4"),
        ({"clean": False}, {}, "E4"),
        ({}, {"clean": False}, "E4"),
        ({}, {"freshData": False}, "E4"),
        ({}, {"model": None}, "E3"),
        ({}, {"verdict": "ERROR"}, None),
    ],
)
def test_e5_takes_a_models_result_repeated_on_a_clean_checkout(original, earlier, both, level):
    by_model = {"agent": "a:model", "model": "a:model", "clean": True, "freshData": True}
    record = {**latest(original[0], "SHELVE"), **by_model, **both}
    assert evidence_level(record, [] if earlier is None else [{**record, **earlier}]) == level


def test_rate_leaves_out_errors_and_the_worst_attempt_speaks(out):
    failed, passed = read_records(out)[:2]
    summary = summarise([passed, {**passed, "verdict": "ERROR"}, failed, passed, passed])
    assert (summary["verdict"], summary["passRate"], summary["allPassed"]) == ("FAIL", 0.75, False)
    assert summary["interval"] == (0.3006, 0.9544)


def test_interval_admits_doubt_after_few_runs():
    assert wilson_interval(3, 3) == (0.4385, 1.0)
    assert wilson_interval(0, 10) == (0.0, 0.2775)
