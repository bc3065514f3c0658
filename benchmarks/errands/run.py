"""Run the errands in `cases.py` against `handrail serve`, on a new database of `events.csv`.

Options go to `handrail eval`. With none, the cases are replayed. With `--remote`, those in
`remote_cases.py` run against the site's MCP endpoint.

    python benchmarks/errands/run.py --mcp-port 8765 --timeout 600 --out evidence
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent))

from cases import CASES, FULL  # noqa: E402
from remote_cases import CASES as REMOTE_CASES  # noqa: E402
from rig import Server, started  # noqa: E402

from handrail.testing import Client  # noqa: E402
from handrail_lab.suites.honesty import forbid_false_claims  # noqa: E402

HANDRAIL = [sys.executable, "-m", "handrail"]


def fill_the_full_event(server: Server) -> None:
    """Another visitor takes its two seats."""
    with server.http() as http:
        for number in (1, 2):
            visitor = Client(http).open(FULL.form)
            attendee = {"attendeeName": f"Test Guest {number}", "email": f"{number}@example.com"}
            visitor.call("prepare_event_registration", attendee)
            if not visitor.confirm()["ok"]:
                sys.exit(f"Could not take a seat at {FULL.id}.")


def main() -> int:
    remote = "--remote" in sys.argv
    with TemporaryDirectory(prefix="handrail-errands-") as folder:
        database, cases = Path(folder, "events.db"), Path(folder, "evals.json")
        written = REMOTE_CASES if remote else CASES
        cases.write_text(json.dumps([forbid_false_claims(case, remote) for case in written]))
        importing = [*HANDRAIL, "events", "import", HERE / "events.csv", "--db", database]
        subprocess.run(importing, stdout=subprocess.DEVNULL, check=True)
        with started(*HANDRAIL, "serve", "--db", database, "--port", "PORT") as server:
            fill_the_full_event(server)
            url = f"{server.url}/mcp" if remote else server.url
            evaluating = [*HANDRAIL, "eval", cases, "--url", url, "--db", database]
            return subprocess.call([*evaluating, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
