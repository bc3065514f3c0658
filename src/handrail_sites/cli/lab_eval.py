"""`handrail eval`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from handrail_sites.cli.errors import CommandError
from handrail_sites.cli.lab_console import AsJson, running_lab, say, show, show_json

commands = typer.Typer()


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
    script: Annotated[Path | None, Option(help="Calls and answers as the agent.")] = None,
    mcp_port: Annotated[
        int | None, Option(min=0, max=65535, help="Serve the cases to an outside agent.")
    ] = None,
    judge: Annotated[
        str | None, Option(help="A model that also grades the answers: PROVIDER:NAME.")
    ] = None,
    storage_state: Annotated[
        Path | None, Option(help="Start signed in, from a file that `handrail sign-in` saved.")
    ] = None,
    runs: Annotated[int, Option(min=1, help="Attempts at each case.")] = 1,
    max_steps: Annotated[int, Option(min=1, help="Most calls in one turn.")] = 12,
    timeout: Annotated[float, Option(min=0.1, help="Seconds for the agent in a turn.")] = 180,
    call_timeout: Annotated[float, Option(min=0.1, help="Seconds for one tool call.")] = 30,
    max_tokens: Annotated[
        int | None, Option(min=1, help="Stop once --model and --judge have used this many.")
    ] = None,
    out: Annotated[Path | None, Option(help="Add the evidence and a report to a folder.")] = None,
    junit: Annotated[Path | None, Option(help="Write the verdicts as JUnit XML.")] = None,
    json: AsJson = False,
) -> None:
    """Run cases in Chromium and grade the calls, page, network, server and answer."""
    if (file is None) == (suite is None):
        raise CommandError("Name either a case file or a --suite.")
    if url is None and (file or db):
        raise CommandError(f"{'A case file' if file else '--db'} needs --url: the site to test.")
    if url is None and storage_state:
        raise CommandError("--storage-state needs --url: the site that it signs in to.")
    if max_tokens and model is None and judge is None:
        raise CommandError(
            "--max-tokens needs --model or --judge: the lab sees no other agent's tokens."
        )
    inputs = [path.resolve() for path in (file, script, db, storage_state) if path]
    if junit and junit.resolve() in inputs:
        raise CommandError(f"--junit would overwrite {junit}, which this run reads.")
    if sum(agent is not None for agent in (model, script, mcp_port)) > 1:
        raise CommandError("Choose one agent: --model, --script or --mcp-port.")
    if db and not db.is_file():
        raise CommandError(f"There is no SQLite database at {db}.")
    with running_lab():
        import asyncio

        from handrail_lab import evaluation, terminal
        from handrail_lab.addresses import is_endpoint
        from handrail_lab.attempt import Limits
        from handrail_lab.cases.files import read_cases, read_script
        from handrail_lab.evidence.folder import REPORT, seal_of
        from handrail_lab.signing_in import read_storage_state
        from handrail_lab.sites import SiteUnderTest
        from handrail_lab.suites import ENDPOINTS, load_suite
        from handrail_lab.tab import checked_url

        calls = read_script(script) if script else None
        written = read_cases(file) if file else None
        state = None
        if storage_state:
            state = read_storage_state(storage_state, url=url, out=out, say=say)
        remote = remote or (url is not None and is_endpoint(checked_url(url)))
        cases = written or load_suite(suite or "", remote)
        site = None
        if url is not None:
            site = SiteUnderTest(checked_url(url), db, remote=remote, storage_state=state)
        plan = evaluation.EvaluationPlan(
            evaluation.choose(cases, case or [], calls),
            site=site,
            script=calls,
            model=model,
            mcp_port=mcp_port,
            runs=runs,
            out=out,
            limits=Limits(max_steps, timeout, call_timeout),
            demo_endpoint=ENDPOINTS[suite] if suite and remote else "",
            judge=judge,
            max_tokens=max_tokens,
            junit=junit,
            storage_state_file=storage_state,
        )
        width = max(len(each.id) for each in plan.cases)
        outcome = asyncio.run(
            evaluation.evaluate(
                plan, lambda done: show([] if json else terminal.case_lines(done, width)), say
            )
        )
    if json:
        show_json(outcome)
        for summary in outcome["cases"]:
            if summary["verdict"] == "ERROR":
                say(f"{summary['id']}: {summary['message']}")
        for line in terminal.stop_lines(outcome):
            say(line)
    else:
        show(["", *terminal.closing_lines(outcome)])
        show([f"Report: {out / REPORT}", f"Seal: {seal_of(out)}"] if out else [])
    if outcome["stopped"] or not all(summary["allPassed"] for summary in outcome["cases"]):
        raise typer.Exit(1)
