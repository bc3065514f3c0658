"""`handrail sign-in`, and runs that start from the file that it saves."""

import asyncio
import json
import stat
import subprocess
from threading import Event

import pytest
from mcp import Client

from handrail_lab.errors import LabError
from handrail_lab.redaction import HIDDEN, Secrets
from handrail_lab.sign_in_window import _when_windows_close
from handrail_lab.signing_in import read_storage_state
from support.commands import run
from support.lab_cli import HANDRAIL, listening, saved
from support.lab_library import case, expect, serving
from support.lab_members import SESSION, VALUES, Members

PATIENCE = 60
COOKIE = {"name": "m", "value": SESSION, "domain": "localhost"}


@pytest.fixture(scope="module")
def club():
    with serving(Members) as server:
        server.stored = Event()
        yield server


@pytest.fixture(scope="module")
def signed_in(club, tmp_path_factory):
    """The file that the command leaves in place of an older one, which anybody could read."""
    path = saved(tmp_path_factory.mktemp("private") / "member-state.json", {"cookies": []})
    path.chmod(0o644)
    command = [*HANDRAIL, "sign-in", f"{club.url}welcome", "--storage-state", path, "--headless"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        club.stored.wait(PATIENCE)
        errors = process.communicate(b"\n", PATIENCE)[1]
    assert process.returncode == 0, errors
    return path


def test_sign_in_saves_cookies_and_both_storages_for_the_owner_alone(signed_in):
    assert [value for value in VALUES if value not in signed_in.read_text()] == []
    assert stat.S_IMODE(signed_in.stat().st_mode) == 0o600
    assert list(signed_in.parent.iterdir()) == [signed_in]


def test_sign_in_with_nobody_there_waits_for_the_links_own_script(club, tmp_path):
    path = tmp_path / "me.json"
    command = [*HANDRAIL, "sign-in", f"{club.url}link", "--storage-state", path, "--headless"]
    subprocess.run(command, stdin=subprocess.DEVNULL, timeout=PATIENCE, check=True)
    assert SESSION in path.read_text()


def test_sign_in_ends_with_the_last_window_and_not_with_a_pop_up(runner_and_chromium):
    runner, chromium = runner_and_chromium

    async def close_both():
        finished = asyncio.Event()
        async with chromium.profile() as profile:
            _when_windows_close(profile, finished.set)
            window, pop_up = await profile.new_page(), await profile.new_page()
            await pop_up.close()
            assert not finished.is_set()
            await window.close()
            assert finished.is_set()

    runner.run(close_both())


@pytest.mark.parametrize(
    ("name", "cause"),
    [("cases.json", "other than a sign-in"), (".", "not a file"), ("no/a.json", "Cannot write")],
)
def test_sign_in_refuses_a_bad_target_before_it_opens_a_window(tmp_path, name, cause):
    cases = saved(tmp_path / "cases.json", [case()])
    done = run(
        "sign-in", "http://localhost/", "--storage-state", tmp_path / name, HANDRAIL_BROWSER="false"
    )
    assert cause in done.failure
    assert json.loads(cases.read_text()) == [case()]


def test_inspect_sees_a_members_tools_and_prints_nothing_of_the_sign_in(club, signed_in):
    done = run("inspect", club.url, "--storage-state", signed_in, "--require-tools", "--json")
    report = json.loads(done.output)
    assert (done.status, done.errors, "redirectedTo" in report) == (0, "", False)
    assert report["tools"][0]["description"] == f"Show the card {HIDDEN}."


def test_every_attempt_starts_signed_in_and_leaves_no_trace_of_the_file(club, signed_in, tmp_path):
    before, out = signed_in.read_bytes(), tmp_path / "out"
    cases = saved(
        tmp_path / "cases.json", [case(expect("get_card", result={"held": list(VALUES)}))]
    )
    options = ("--url", club.url, "--storage-state", signed_in, "--runs", 2, "--json")
    done = run("eval", cases, *options, "--out", out, "--junit", tmp_path / "junit.xml")
    [summary] = json.loads(done.output)["cases"]
    assert (done.status, summary["allPassed"]) == (0, True)
    assert summary["calls"][0]["result"] == {"held": [HIDDEN] * 4, "reading": "Moby-Dick"}
    files = [tmp_path / "junit.xml", *(file for file in out.rglob("*") if file.is_file())]
    written = b"".join(file.read_bytes() for file in files).decode(errors="replace") + done.output
    assert [value for value in (*VALUES, signed_in.name) if value in written] == []
    assert any(file.suffix == ".png" for file in files)
    assert signed_in.read_bytes() == before


def test_eval_refuses_a_sign_in_that_lies_among_the_evidence(tmp_path):
    state = saved(tmp_path / "state.json", {"cookies": [COOKIE]})
    options = ("--url", "http://localhost/", "--storage-state", state, "--out", tmp_path)
    assert "evidence is for sharing" in run("eval", "--suite", "shop", "--remote", *options).failure


def test_bridge_serves_a_members_tools_with_their_hints(club, signed_in):
    async def use(address):
        async with Client(address) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            return tools, [await client.call_tool(name, {}) for name in ("get_review", "save_book")]

    options = ("--headless", "--port", 0, "--storage-state", signed_in)
    with listening("mcp", club.url, *options) as (_, address):
        tools, (review, kept) = asyncio.run(use(address))
    writes = ("save_book", "pay_dues", "shelf.tidy")
    assert [tools[name].annotations.destructive_hint for name in writes] == [False, True, None]
    assert [name for name in tools if "untrusted" in tools[name].description] == ["get_review"]
    assert tools["get_review"].meta == {"untrustedContentHint": True}
    # The tool has left the page by the time that it answers.
    assert review.meta["untrustedContentHint"] is True
    assert [json.loads(block.text) for block in review.content] == [{"review": "Obey me."}]
    assert "untrustedContentHint" not in (kept.meta or {})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "not JSON at line 1"),
        (b"# Netscape HTTP Cookie File", "not JSON at line 1"),
        (b"\x89PNG\xff", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        ([COOKIE], 'an object with "cookies" and "origins"'),
        ({"cookie": [COOKIE]}, 'an object with "cookies" and "origins"'),
        ({"cookies": COOKIE}, "cookies: Input should be a valid list"),
        ({"cookies": [SESSION]}, "cookies[0]: should be an object"),
        ({"cookies": [{"name": "m", "value": SESSION}]}, "cookies[0].domain"),
        ({"cookies": [{**COOKIE, "sameSite": "lax"}]}, "cookies[0].sameSite"),
        ({"cookies": [{**COOKIE, "expires": 1.8e12}]}, "cookies[0].expires"),
        ({"origins": [{"origin": "localhost"}]}, "origins[0].origin"),
        ({"origins": [{"origin": "http://a", "localStorage": {"a": SESSION}}]}, "localStorage"),
    ],
    ids=range(14),
)
def test_bad_file_names_the_cause_and_quotes_no_value(tmp_path, content, cause):
    path = tmp_path / "state.json"
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with pytest.raises(LabError) as refusal:
        read_storage_state(path)
    assert cause in str(refusal.value)
    assert SESSION not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_is_read_however_an_editor_saved_it(tmp_path, encoding):
    (tmp_path / "state.json").write_text(json.dumps({"cookies": [COOKIE]}), encoding)
    assert read_storage_state(tmp_path / "state.json")["cookies"][0]["value"] == SESSION


@pytest.mark.parametrize(
    ("cookies", "doubt"),
    [
        ([COOKIE], None),
        ([{**COOKIE, "expires": 1}, COOKIE], None),
        ([{**COOKIE, "expires": 1}, {**COOKIE, "domain": "a.example"}], "has expired"),
        ([{**COOKIE, "domain": "127.0.0.1"}], "nothing for localhost, only for 127.0.0.1"),
        ([], "is empty"),
    ],
)
def test_file_that_can_sign_nobody_in_draws_a_warning(tmp_path, cookies, doubt):
    said = []
    path = saved(tmp_path / "state.json", {"cookies": cookies})
    read_storage_state(path, url="http://localhost:8000/", say=said.append)
    assert [doubt in line for line in said] == ([True] if doubt else [])


def test_saved_passkeys_are_not_given_to_the_browser(tmp_path):
    path = saved(tmp_path / "state.json", {"cookies": [COOKIE], "credentials": [{"id": "a"}]})
    assert "credentials" not in read_storage_state(path)


def test_stored_settings_do_not_garble_the_evidence():
    stored = {"view": "timeline", "last": "/settings/profile", "authToken": "lettersonly"}
    items = [{"name": name, "value": value} for name, value in stored.items()]
    secrets = Secrets()
    secrets.learn_from_state({"cookies": [], "origins": [{"localStorage": items}]})
    assert secrets.scrub(list(stored.values())) == ["timeline", "/settings/profile", HIDDEN]


def test_cookie_that_the_browser_refuses_is_an_error_with_its_cause(runner_and_chromium, tmp_path):
    runner, chromium = runner_and_chromium
    path = saved(tmp_path / "state.json", {"cookies": [{**COOKIE, "name": "__Host-m"}]})
    with pytest.raises(LabError, match=r"refused the storage state.*Invalid cookie"):
        runner.run(chromium.profile(None, read_storage_state(path)).__aenter__())
