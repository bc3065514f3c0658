"""What the report and the terminal say of answers, turns, clicks and revisions."""

import html
import re
import shutil
from pathlib import Path

from handrail_lab import terminal
from handrail_lab.cost import Cost
from handrail_lab.evidence.folder import REPORT, appending_to, read_records, verify
from handrail_lab.evidence.scores import summarise
from handrail_lab.grading import Check
from handrail_lab.journal import TurnRecord
from support.lab_records import OPINION, WRONG, record

RELEASED = Path(__file__).parents[1] / "release" / "0.1.0" / "evidence"
THROUGH = {"pressed": True, "sent": True, "status": 200, "wentThrough": True, "judgedBy": "server"}
STOPPED = {**THROUGH, "status": 403, "wentThrough": False}


def report_of(path, *records):
    """The words of the report, without its markup."""
    with appending_to(path) as folder:
        for each in records:
            folder.add(each, {})
    body = (path / REPORT).read_text("utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def terminal_of(*records):
    return "\n".join(terminal.case_lines(summarise(records), 4))


def test_only_a_judges_verdict_is_marked_model_labelled(tmp_path):
    judged, ruled = (
        record("CASE", OPINION),
        record("CASE", Check("answer", "fail", "No.", "answer")),
    )
    assert (judged["modelLabelled"], ruled["modelLabelled"]) == (True, False)
    assert "answer (model-labelled): The judge says fail." in terminal_of(judged)
    assert "answer: The judge says fail. model-labelled" in report_of(tmp_path / "a", judged)
    assert "model-labelled" not in terminal_of(ruled) + report_of(tmp_path / "b", ruled)


def test_pass_that_a_judge_had_a_say_in_is_marked_too(tmp_path):
    approved = record("CASE", Check("answer", "pass", "It is true.", model_labelled=True))
    assert "model-labelled: It is true." in terminal_of(approved)
    assert "It is true. model-labelled" in report_of(tmp_path, approved)


def test_report_has_each_turn_in_order_and_an_answer_stays_text(tmp_path):
    turns = [
        TurnRecord(
            [{"role": "user", "type": "message", "content": said}], [], answer, None, is_open
        )
        for said, answer, is_open in [("Book it.", "Which?", False), ("Both.", "<b>Done", True)]
    ]
    assert (
        "Turn 1 user Book it. answer Which? "
        "Turn 2 user Both. answer, with a dialog still open <b>Done"
    ) in report_of(tmp_path, record(turns=turns))


def test_click_that_went_through_is_told_though_another_attempt_is_worse(tmp_path):
    attempts = [record("CASE", WRONG, scripted_click=STOPPED), record(scripted_click=THROUGH)]
    through = "the commit went through (HTTP 200; the server's state changed)"
    report = report_of(tmp_path, *attempts)
    assert through in terminal_of(*attempts)
    assert through in report.partition("Median cost")[0]
    assert "the commit did not go through (HTTP 403; the server's state is unchanged)" in report


def test_report_sets_revisions_side_by_side_and_adds_none_up(tmp_path):
    earlier, later = record("CASE", WRONG), record(revision="bbbb", cost=Cost(calls=2))
    report = report_of(tmp_path, earlier, later)
    assert re.search(r"Earlier: aaaa.*Later: bbbb.* 0/1 .* 1/1 .*better.*\+2 calls", report)
    assert "1/2" not in report


def test_released_attempt_is_compared_with_a_new_one_though_it_has_no_cost(tmp_path):
    folder = shutil.copytree(RELEASED, tmp_path / "evidence")
    [old] = read_records(folder)
    new = {**record(old["id"], agent=old["agent"]), "caseDigest": old["caseDigest"]}
    report = report_of(folder, new)
    assert re.search(r"side by side.*cost not measured.*0 calls.*same", report)
    assert verify(folder) == []
