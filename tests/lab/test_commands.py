import json
import os
import socket

import pytest

from support.commands import run
from support.lab_cli import handrail, saved
from support.lab_library import case, expect
from support.ports import free_port

ACCEPTED = ["invalid-schema", "open-schema"]


def test_inspect_lists_script_and_form_tools_and_calls_none(library):
    done = run("inspect", library.url, "--json")
    tools = {tool["name"]: tool for tool in json.loads(done.output)["tools"]}
    assert (done.status, json.loads(done.output)["findings"]) == (0, [])
    assert tools["search_books"]["annotations"]["readOnlyHint"] is True
    assert list(tools["subscribe"]["inputSchema"]["properties"]) == ["topic"]
    assert library.state == {"shelf": [], "loans": 0}


def test_inspect_fails_a_static_page_with_an_error_even_if_it_registers_late(tmp_path):
    tool = {"name": "pay", "description": "付 \x1b[2J[red]", "inputSchema": {"type": "objet"}}
    register = f"document.modelContext.registerTool({{...{json.dumps(tool)}, execute() {{}}}})"
    accepts = [f'<meta name="handrail-accept" content="{rule} pay">' for rule in ACCEPTED]
    (tmp_path / "page.html").write_text(
        f"{''.join(accepts)}<script>setTimeout(() => {register}, 600)</script>"
    )
    western_terminal = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = handrail("inspect", (tmp_path / "page.html").as_uri(), env=western_terminal)
    assert done.returncode == 1
    # A page can accept a warning, but not an error.
    assert "ERROR invalid-schema" in done.stdout
    assert "Accepted by the page, open-schema" in done.stdout
    assert "WARNING missing-hints" in done.stdout
    assert r"\u4ed8 \u001b[2J[red]" in done.stdout


def test_inspect_says_so_when_a_page_has_no_tools(library):
    done = run("inspect", f"{library.url}empty", "--json")
    assert json.loads(done.output) == {"tools": [], "findings": []}
    assert "offers no WebMCP tools" in done.errors


def test_eval_prints_the_rate_and_page_text_as_text(library, tmp_path):
    cases = saved(tmp_path / "cases.json", [case(expect("shout", result="hush"), flaw="unruly")])
    done = run("eval", cases, "--url", library.url, "--runs", 2)
    assert done.status == 1
    assert "0/2 = 0% (95%: 0%–66%); not all 2 passed" in done.output
    assert r"\u001b[2J" in done.output
    assert "\x1b" not in done.output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("inspect localhost:8000", "Write it in full"),
        (f"inspect http://127.0.0.1:{free_port()}", "ERR_CONNECTION_REFUSED"),
        ("eval", "either a case file or a --suite"),
        ("eval cases.json", "needs --url"),
        ("eval cases.json --url http://localhost", "Cannot read cases.json"),
        ("eval --suite books", "The suites are: events, shop"),
        ("eval --suite shop --model a:b --script s.json", "Choose one agent"),
        ("eval --suite shop --url http://localhost --db no.db", "no SQLite database at no.db"),
    ],
    ids=range(8),
)
def test_bad_command_names_the_cause(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run(*arguments.split())
    assert (done.status, done.output) == (1, "")
    assert cause in done.errors


@pytest.mark.parametrize(("browser", "cause"), [("no-such", "not an exec"), ("false", "not start")])
def test_missing_browser_names_its_variable(library, browser, cause):
    done = run("inspect", library.url, HANDRAIL_BROWSER=browser)
    assert done.status == 1
    assert "HANDRAIL_BROWSER" in done.errors
    assert cause in done.errors


def test_port_in_use_is_named(library):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run("mcp", library.url, "--headless", "--port", port)
    assert f"Cannot listen on port {port}" in done.failure
