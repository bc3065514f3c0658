"""Reading a page of the manual, and doing what it says."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import httpx

from support.ports import free_port
from support.sites import eventually

ROOT = Path(__file__).parents[2]

_BLOCK = re.compile(r"(?P<lead>[^\n]*)\n\n```(?P<language>\w+)\n(?P<code>.*?)```", re.DOTALL)


class Block(NamedTuple):
    language: str
    code: str
    file: str  # the last file that the line before it names


def blocks(page, heading=""):
    """The page's code, or that of the section whose heading starts with these words."""
    text = (ROOT / page).read_text()
    if heading:
        text = text.split(f"\n## {heading}")[1].split("\n## ")[0]
    return [
        Block(
            found["language"],
            found["code"],
            ["", *re.findall(r"`([\w/]+\.(?:py|html))`", found["lead"])][-1],
        )
        for found in _BLOCK.finditer(text)
    ]


def write_files(code, folder):
    """Each block that names a file goes at the end of that file."""
    for block in (block for block in code if block.file):
        (folder / block.file).parent.mkdir(parents=True, exist_ok=True)
        with (folder / block.file).open("a") as file:
            file.write(f"\n{block.code}")


def _environment(more):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path} | more


def run(command, folder, *, check=True, **environment):
    """Run a command line to its end, and return it with all that it printed as `stdout`."""
    done = subprocess.run(
        shlex.split(command),
        cwd=folder,
        env=_environment(environment),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )
    assert not check or done.returncode == 0, done.stdout
    return done


@contextlib.contextmanager
def started(command, folder, **environment):
    """Run a server's command line with a free port in place of 8000, and give its address."""
    port = free_port()
    arguments, url = shlex.split(command.replace("8000", str(port))), f"http://localhost:{port}"
    process = subprocess.Popen(
        arguments, cwd=folder, env=_environment(environment), start_new_session=True
    )

    def answers():
        assert process.poll() is None, "the server exited"
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(url, verify=False, trust_env=False, timeout=60)

    try:
        eventually(answers, 120)
        yield url
    finally:
        # The whole group, since a development server runs the site in a child.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
