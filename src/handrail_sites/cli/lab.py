"""The lab's commands, but for `eval`."""

import signal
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
SavedSignIn = Annotated[
    Path | None, Option(metavar="FILE", help="Start signed in, from a file that `sign-in` saved.")
]


@commands.command()
def inspect(
    url: PageOrEndpoint,
    remote: Annotated[
        bool, Option("--remote", help="The URL is an endpoint, whatever it shows.")
    ] = False,
    storage_state: SavedSignIn = None,
    require_tools: Annotated[
        bool, Option("--require-tools", help="Exit with 1 if there are no tools.")
    ] = False,
    json: AsJson = False,
) -> None:
    """List the tools of a page or an endpoint, and what is wrong with them. Calls none."""
    with running_lab():
        import asyncio

        from handrail_lab.addresses import TOKEN_VARIABLE, is_endpoint
        from handrail_lab.inspection import inspect_endpoint, inspect_page
        from handrail_lab.inspection_lines import catalog_lines
        from handrail_lab.redaction import Secrets
        from handrail_lab.redirects import describe_redirect
        from handrail_lab.signing_in import read_storage_state
        from handrail_lab.tab import checked_url

        checked_url(url)
        state = read_storage_state(storage_state, url=url, say=say) if storage_state else None
        secrets = Secrets()
        secrets.learn_from_state(state)
        remote = remote or is_endpoint(url)
        if remote and state:
            say(f"An endpoint is sent no storage state. Put its token in {TOKEN_VARIABLE}.")
        found = asyncio.run(inspect_endpoint(url) if remote else inspect_page(url, state))
    if found.redirected_to:
        say(secrets.scrub(describe_redirect(url, found.redirected_to)))
    if remote and not found.catalog:
        say(f"{url} offers no tools.")
    elif found.redirected_to and not found.catalog:
        say("That page offers no WebMCP tools.")
    elif not found.catalog:
        say(f"{url} offers no WebMCP tools. (Browsers allow them on HTTPS and localhost only.)")
    report = found.to_json() if json else list(catalog_lines(found))
    # A signed-in page may write its session into a tool's description or schema.
    shown = secrets.scrub(report) if state else report
    if json:
        show_json(shown)
    else:
        show(shown)
    has_errors = any(finding.severity == "error" for finding in found.findings)
    if has_errors or (require_tools and not found.catalog):
        raise typer.Exit(1)


@commands.command("sign-in")
def sign_in(
    url: Annotated[str, Argument(metavar="URL", help="The site, or its sign-in page.")],
    storage_state: Annotated[
        Path, Option("--storage-state", metavar="FILE", help="Where to save the sign-in.")
    ],
    headless: Annotated[
        bool, Option("--headless", help="No window: for a link that signs in by itself.")
    ] = False,
) -> None:
    """Sign in to a site once, in a window, and save that for --storage-state."""
    with running_lab():
        import asyncio

        from handrail_lab import sign_in_window

        asyncio.run(sign_in_window.sign_in(url, storage_state, headless, say))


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
    storage_state: SavedSignIn = None,
) -> None:
    """Serve a page's WebMCP tools to an MCP client. The person confirms in the browser."""
    with running_lab():
        import asyncio

        from handrail_lab.bridge import bridge
        from handrail_lab.signing_in import read_storage_state
        from handrail_lab.tab import checked_url

        checked_url(url)
        state = read_storage_state(storage_state, url=url, say=say) if storage_state else None
        if port is None:
            # A read of stdin cannot be cancelled. Playwright closes the browser once we are gone.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        asyncio.run(bridge(url, port, headless, say, state))
