"""A throwaway PostgreSQL cluster on loopback."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg

from support.ports import free_port


def find_programs():
    """The folder that holds `initdb` and `pg_ctl`."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    if found := shutil.which("initdb"):
        folders.append(Path(found).resolve().parent)
    for folder in folders:
        if (folder / "initdb").exists():
            return folder
    raise RuntimeError("PostgreSQL's initdb was not found. scripts/test installs it.")


class Cluster:
    def __init__(self, under=None, *, durable=True):
        """Unless `durable`, it survives its own crash but not the machine's, and is quicker."""
        self.durable = durable
        self.programs = find_programs()
        self.folder = Path(tempfile.mkdtemp(prefix="handrail-pg-", dir=under))
        self.port = free_port()
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-U", "handrail", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c max_connections=200"
        options += "" if self.durable else " -c fsync=off -c autovacuum=off -c jit=off"
        self._run("pg_ctl", "start", "-w", "-l", str(self.folder / "log"), "-o", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-w", "-m", mode)

    def new_database(self, options=""):
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def url(self, name):
        return f"postgresql://handrail@127.0.0.1:{self.port}/{name}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        try:
            self.stop("immediate")
        finally:
            shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.folder / "data", *arguments]
        done = subprocess.run(
            command, user=self.user, cwd=self.folder, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stderr}")
