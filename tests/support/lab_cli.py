"""Running the lab's commands as a user does."""

import json
import subprocess
import sys
from contextlib import contextmanager

HANDRAIL = [sys.executable, "-m", "handrail"]
# The layers of a sound replay, which has no words.
REPLAYED = dict.fromkeys(["trace", "ui", "network", "server"], "pass") | {"answer": "unobserved"}


def handrail(*arguments, **options):
    done = subprocess.run(
        [*HANDRAIL, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


@contextmanager
def listening(*arguments):
    """A command that serves MCP over HTTP, and the address that it prints."""
    command = [*HANDRAIL, *map(str, arguments)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            announcement = process.stderr.readline()
            assert announcement.rstrip().endswith("/mcp"), announcement + process.stderr.read()
            yield process, announcement.split()[-1]
        finally:
            process.terminate()


def only(ids):
    """The options that choose these cases."""
    return [f"--case={id}" for id in ids]


def saved(path, content):
    path.write_text(json.dumps(content))
    return path


def by_id(output):
    return {case["id"]: case for case in json.loads(output)["cases"]}
