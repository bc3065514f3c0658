"""The lab's commands."""

import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from handrail_lab.errors import LabError
from handrail_lab.text import as_json, plain
from handrail_sites.cli.errors import CommandError, require_extra

commands = typer.Typer()

Url = Annotated[str, Argument(metavar="URL", help="A page that offers WebMCP tools.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
PageOrEndpoint = Annotated[
    str, Argument(metavar="URL", help="A page that offers WebMCP tools, or a remote MCP endpoint.")
]


@commands.command()
def inspect(
    url: PageOrEndpoint,
    remote: Annotated[
        bool, Option("--remote", help="The URL is an endpoint, whatever it shows.")
    ] = False,
    json: AsJson = False,
) -> None:
    """List the tools of a page or an endpoint, and what is wrong with them. Calls none."""
    with _lab():
        import asyncio

        from handrail_lab.addresses import is_endpoint
        from handrail_lab.inspection import inspect_endpoint, inspect_page
        from handrail_lab.tab import checked_url
        from handrail_lab.terminal import catalog_lines

        checked_url(url)
        remote = remote or is_endpoint(url)
        found = asyncio.run(inspect_endpoint(url) if remote else inspect_page(url))
    if remote and not found.catalog:
        _say(f"{url} offers no tools.")
    elif not found.catalog:
        _say(f"{url} offers no WebMCP tools. (Browsers allow them on HTTPS and localhost only.)")
    if json:
        report = {
            "tools": [tool.to_json() for tool in found.catalog],
            "findings": [asdict(each) for each in found.findings],
        }
        if found.accepted:
            report["accepted"] = [asdict(each) for each in found.accepted]
        _show_json(report)
    else:
        _show(catalog_lines(found))
    if any(finding.severity == "error" for finding in found.findings):
        raise typer.Exit(1)


@commands.command("eval")
def evaluate(
    file: Annotated[Path | None, Argument(help="Cases in the evals.json format.")] = None,
    suite: Annotated[str | None, Option(help="Our own cases: events, shop or errands.")] = None,
    url: Annotated[
        str | None, Option(help="The site, or its MCP endpoint. A suite without it starts a demo.")
    ] = None,
    remote: Annotated[
        bool, Option("--remote", help="Test the demo's MCP endpoint, or take --url for one.")
    ] = False,
    db: Annotated[Path | None, Option(help="The site's SQLite file, for sql checks.")] = None,
    case: Annotated[list[str] | None, Option(help="Run only this case. Repeatable.")] = None,
    model: Annotated[str | None, Option(help="A model as the agent: PROVIDER:NAME.")] = None,
    script: Annotated[Path | None, Option(help="A file of calls as the agent.")] = None,
    mcp_port: Annotated[
        int | None, Option(min=0, max=65535, help="Serve the cases to an outside agent.")
    ] = None,
    runs: Annotated[int, Option(min=1, help="Attempts at each case.")] = 1,
    max_steps: Annotated[int, Option(min=1, help="Most calls in one attempt.")] = 12,
    timeout: Annotated[float, Option(min=0.1, help="Seconds for the agent per attempt.")] = 180,
    call_timeout: Annotated[float, Option(min=0.1, help="Seconds for one tool call.")] = 30,
    out: Annotated[Path | None, Option(help="Add the evidence and a report to a folder.")] = None,
    json: AsJson = False,
) -> None:
    """Run cases in Chromium and grade the calls, the page, the network and the server."""
    if (file is None) == (suite is None):
        raise CommandError("Name either a case file or a --suite.")
    if url is None and (file or db):
        raise CommandError(f"{'A case file' if file else '--db'} needs --url: the site to test.")
    if sum(agent is not None for agent in (model, script, mcp_port)) > 1:
        raise CommandError("Choose one agent: --model, --script or --mcp-port.")
    if db and not db.is_file():
        raise CommandError(f"There is no SQLite database at {db}.")
    with _lab():
        import asyncio

        from handrail_lab import evaluation, terminal
        from handrail_lab.addresses import is_endpoint
        from handrail_lab.attempt import Limits
        from handrail_lab.cases.files import read_cases, read_script
        from handrail_lab.evidence.folder import REPORT, seal_of
        from handrail_lab.sites import SiteUnderTest
        from handrail_lab.suites import ENDPOINTS, load_suite
        from handrail_lab.tab import checked_url

        calls = read_script(script) if script else None
        written = read_cases(file) if file else None
        remote = remote or (url is not None and is_endpoint(checked_url(url)))
        cases = written or load_suite(suite or "", remote)
        plan = evaluation.EvaluationPlan(
            evaluation.choose(cases, case or [], calls),
            site=None if url is None else SiteUnderTest(checked_url(url), db, remote=remote),
            script=calls,
            model=model,
            mcp_port=mcp_port,
            runs=runs,
            out=out,
            limits=Limits(max_steps, timeout, call_timeout),
            demo_endpoint=ENDPOINTS[suite] if suite and remote else "",
        )
        width = max(len(each.id) for each in plan.cases)
        outcome = asyncio.run(
            evaluation.evaluate(
                plan, lambda done: _show([] if json else terminal.case_lines(done, width)), _say
            )
        )
    if json:
        _show_json(outcome)
        for summary in outcome["cases"]:
            if summary["verdict"] == "ERROR":
                _say(f"{summary['id']}: {summary['message']}")
    else:
        _show(["", terminal.total_line(outcome)])
        _show([f"Report: {out / REPORT}", f"Seal: {seal_of(out)}"] if out else [])
    if not all(summary["allPassed"] for summary in outcome["cases"]):
        raise typer.Exit(1)


@commands.command()
def verify(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that --out has written.")],
) -> None:
    """Check that no evidence was changed or removed."""
    with _lab():
        from handrail_lab.evidence import folder as evidence

        problems = evidence.verify(folder)
        if problems:
            for problem in problems:
                _say(problem)
            raise LabError(f"The evidence in {folder} is not as the lab left it.")
        count = len(evidence.read_records(folder))
        _show([f"Intact. Attempts: {count}.", f"Seal: {evidence.seal_of(folder)}"])


@commands.command()
def mcp(
    url: Url,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="Serve HTTP on loopback instead of stdio.")
    ] = None,
    headless: Annotated[bool, Option("--headless", help="No window: nobody can confirm.")] = False,
) -> None:
    """Serve a page's WebMCP tools to an MCP client. The person confirms in the browser."""
    with _lab():
        import asyncio

        from handrail_lab.bridge import bridge

        if port is None:
            # A read of stdin cannot be cancelled. Playwright closes the browser once we are gone.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        asyncio.run(bridge(url, port, headless, _say))


@contextmanager
def _lab() -> Iterator[None]:
    require_extra("lab", "playwright", "jsonschema", "mcp", "pydantic_ai")
    # Being told to stop is handled like Ctrl-C, so that no demo or browser is left running.
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        yield
    except (LabError, OSError) as error:
        raise CommandError(plain(str(error))) from error
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _show(lines: Iterable[str]) -> None:
    for line in lines:
        typer.echo(plain(line).encode(sys.stdout.encoding, "backslashreplace"))


def _show_json(value: object) -> None:
    typer.echo(as_json(value, indent=2).encode())  # UTF-8, whatever the terminal speaks.


def _say(message: str) -> None:
    typer.echo(plain(message), err=True)
