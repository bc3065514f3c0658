"""The reference lists all that is public, links lead somewhere, and the code runs."""

import ast
import importlib
import re
from pathlib import Path
from typing import Annotated

import pytest
import typer.main
from fastapi import Depends
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.testclient import TestClient

from handrail import Call, Input, Refusal, Site, Summary, Widgets
from handrail.core.results import RefusalCode
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail.testing import Client
from handrail_sites.cli import app
from handrail_sites.operations.workers import ServerSettings
from support.manual import blocks

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "src"
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
REFERENCE = (ROOT / "docs/reference.md").read_text()


def unlisted(names, page=REFERENCE):
    assert len(names) > 2
    code = " ".join(re.findall(r"`([^`\n]+)`", page))
    return sorted(name for name in names if not re.search(rf"(?<!\w){re.escape(name)}\b", code))


def commands(command, name="handrail"):
    if not hasattr(command, "commands"):
        yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


def run_code(page, **given):
    """Run a page's Python, and give what it defined."""
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), given)
    return given


def test_every_command_is_in_the_reference_with_exactly_its_options():
    rows = dict(
        re.findall(r"^\| `(handrail[a-z -]*?)(?: [A-Z_]+)?` \|(.*?)\|", REFERENCE, re.MULTILINE)
    )
    listed = {name: set(re.findall(r"--[\w-]+", options)) for name, options in rows.items()}
    assert listed == {
        name: {option for each in command.params for option in each.opts if option.startswith("--")}
        for name, command in commands(typer.main.get_command(app))
    }


def test_every_setting_is_in_the_reference():
    fields = ServerSettings.model_fields.keys() - {"demo"}
    names = {f"HANDRAIL_{field.upper()}" for field in fields} | {"HANDRAIL_DB", "HANDRAIL_BROWSER"}
    assert unlisted(names) == []


def test_every_code_and_reason_is_in_the_reference():
    pairs = set()
    for path in SOURCE.rglob("*.py"):
        if not {"handrail_lab", "testing"} & set(path.relative_to(SOURCE).parts):
            calls = (n for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.Call))
            pairs |= {tuple(getattr(each, "value", None) for each in n.args[:2]) for n in calls}
    for path in SOURCE.glob("handrail/static/*.js"):
        pairs |= set(re.findall(r'failure\("(\w+)", "(\w+)"', path.read_text()))
    codes = {"CONFIRMATION_REQUIRED", "INTERNAL_ERROR", *RefusalCode.__args__}
    names = {name for pair in pairs if len(pair) == 2 and pair[0] in codes for name in pair}
    assert {"EVENT_FULL", "OUTCOME_UNKNOWN", "PASSKEY_REQUIRED"} <= names
    assert unlisted({name for name in names if isinstance(name, str)}) == []


@pytest.mark.parametrize(
    "module", ["handrail", "handrail.hosts.starlette", "handrail.ledgers.sqlalchemy"]
)
def test_every_public_name_is_in_the_reference(module):
    assert unlisted(importlib.import_module(module).__all__) == []


def test_every_public_method_is_in_the_reference():
    owners = {"call": Call, "ui": Widgets, "host": Host}
    methods = [
        f"{name}.{each}" for name, owner in owners.items() for each in vars(owner) if each[0] != "_"
    ]
    assert unlisted(methods) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_the_references_site_serves_its_tool(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with TestClient(run_code("docs/reference.md")["app"]) as http:
        assert Client(http).open("/").call("get_opening_hours")["data"] == {
            "weekdays": "9:00-18:00"
        }


def test_the_readmes_order_waits_for_the_person(tmp_path):
    defined = run_code("README.md")
    host = Host(defined["site"], Database(tmp_path / "site.db"))
    page = host.page(
        "/", lambda call, _: HTMLResponse(Widgets(call).offer(defined["prepare_order"]))
    )
    with TestClient(Starlette(routes=[*host.routes, page])) as http:
        person = Client(http).open("/")
        assert person.call("prepare_order", {"quantity": 2})["code"] == "CONFIRMATION_REQUIRED"
        assert "€24" in person.summary.text
        assert person.confirm()["data"] == {"ordered": 2}


def test_the_guides_view_shows_more_than_the_agent_gets(tmp_path):
    defined = run_code("docs/views.md")
    host = Host(defined["site"], Database(tmp_path / "site.db"))
    page = host.page(
        "/", lambda call, _: HTMLResponse(Widgets(call).offer(defined["search_books"]))
    )
    with TestClient(Starlette(routes=[*host.routes, page])) as http:
        person = Client(http).open("/")
        assert person.call("search_books", {"query": "Em"})["data"] == {"titles": ["Emma"]}
        reply = person.response.json()
    assert reply["regions"] == {"results": '<img alt="Emma" src="/covers/1.png">'}
    assert reply["params"] == {"query": "Em"}


def test_the_guides_loan_is_confirmed_by_its_link(tmp_path):
    site = Site(catalog=["search_books", "prepare_loan"])

    @site.read()
    def search_books(call):
        """Search."""

    @site.consequential()
    def prepare_loan(call, book_id: int):
        """Borrow."""
        return Summary("Borrow it?")

    prepare_loan.commit(lambda call, book_id: None)
    names = {"site": site, "search_books": search_books, "prepare_loan": prepare_loan}
    declaring, *_, testing = blocks("docs/remote.md")
    exec(declaring.code + testing.code, names)
    with TestClient(Starlette(routes=Host(site, Database(tmp_path / "site.db")).routes)) as http:
        names["test_a_loan_by_link"](http)


def test_the_fragments_in_the_guides_run():
    with pytest.raises(Refusal, match="AMBIGUOUS_TARGET"):
        run_code("docs/designing-tools.md", Refusal=Refusal, candidates=[])

    names = {"site": Site(catalog=["prepare_loan"]), "Input": Input, "Summary": Summary}
    assert run_code("docs/handoff.md", **names)["prepare_loan"].home == "/books/{book_id}/borrow"

    class OutOfStock(Exception):
        left = 2

    class ItemId(Input):
        item_id: int

    names = {"site": Site(catalog=["archive_item"]), "Refusal": Refusal, "OutOfStock": OutOfStock}
    names |= {"Annotated": Annotated, "Depends": Depends, "own_item": dict, "Item": dict}
    defined = run_code("docs/handlers.md", ItemId=ItemId, **names)
    assert defined["site"].refusal_for(OutOfStock()).data == {"left": 2}
    assert defined["archive_item"].model is ItemId

    class Payment(Input):
        amount: int

    defined = run_code("docs/security.md", site=Site(catalog=["prepare_payment"]), Payment=Payment)
    assert defined["prepare_payment"].passkey == "enrolled"
