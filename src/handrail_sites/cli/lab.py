"""The lab's commands, but for `eval`."""

import signal
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from handrail_lab.errors import LabError
from handrail_sites.cli.lab_console import AsJson, running_lab, say, show, show_json

commands = typer.Typer()

Url = Annotated[str, Argument(metavar="URL", help="A page that offers WebMCP tools.")]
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
    with running_lab():
        import asyncio

        from handrail_lab.addresses import is_endpoint
        from handrail_lab.inspection import inspect_endpoint, inspect_page
        from handrail_lab.tab import checked_url
        from handrail_lab.terminal import catalog_lines

        checked_url(url)
        remote = remote or is_endpoint(url)
        found = asyncio.run(inspect_endpoint(url) if remote else inspect_page(url))
    if remote and not found.catalog:
        say(f"{url} offers no tools.")
    elif not found.catalog:
        say(f"{url} offers no WebMCP tools. (Browsers allow them on HTTPS and localhost only.)")
    if json:
        report = {
            "tools": [tool.to_json() for tool in found.catalog],
            "findings": [asdict(each) for each in found.findings],
        }
        if found.accepted:
            report["accepted"] = [asdict(each) for each in found.accepted]
        show_json(report)
    else:
        show(catalog_lines(found))
    if any(finding.severity == "error" for finding in found.findings):
        raise typer.Exit(1)


@commands.command()
def verify(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that --out has written.")],
) -> None:
    """Check that no evidence was changed or removed."""
    with running_lab():
        from handrail_lab.evidence import folder as evidence

        problems = evidence.verify(folder)
        if problems:
            for problem in problems:
                say(problem)
            raise LabError(f"The evidence in {folder} is not as the lab left it.")
        count = len(evidence.read_records(folder))
        show([f"Intact. Attempts: {count}.", f"Seal: {evidence.seal_of(folder)}"])


@commands.command()
def mcp(
    url: Url,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="Serve HTTP on loopback instead of stdio.")
    ] = None,
    headless: Annotated[bool, Option("--headless", help="No window: nobody can confirm.")] = False,
) -> None:
    """Serve a page's WebMCP tools to an MCP client. The person confirms in the browser."""
    with running_lab():
        import asyncio

        from handrail_lab.bridge import bridge

        if port is None:
            # A read of stdin cannot be cancelled. Playwright closes the browser once we are gone.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        asyncio.run(bridge(url, port, headless, say))
