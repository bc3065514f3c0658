"""A throwaway PostgreSQL cluster on loopback."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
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


def find_pooler():
    if found := shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin"):
        return found
    raise RuntimeError("PgBouncer was not found. scripts/test installs it.")


def _connect_soon(url):
    for _ in range(500):
        with contextlib.suppress(psycopg.OperationalError):
            return psycopg.connect(url)
        time.sleep(0.02)
    return psycopg.connect(url)


def _signal(processes, number):
    for process in processes:
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, number)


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

    @contextlib.contextmanager
    def frozen(self):
        """SIGSTOP for this cluster's own processes. The kernel still accepts connections."""
        postmaster = int((self.folder / "data/postmaster.pid").read_text().split()[0])
        os.kill(postmaster, signal.SIGSTOP)
        children = Path(f"/proc/{postmaster}/task/{postmaster}/children").read_text().split()
        processes = [postmaster, *map(int, children)]
        try:
            _signal(processes, signal.SIGSTOP)
            yield
        finally:
            _signal(processes, signal.SIGCONT)

    @contextlib.contextmanager
    def pooled(self, url, size=3):
        """The database's address behind a PgBouncer in transaction mode, as that comes."""
        port, name = free_port(), url.rpartition("/")[2]
        settings = self.folder / f"pgbouncer-{port}.ini"
        settings.write_text(
            f"[databases]\n{name} = host=127.0.0.1 port={self.port} user=handrail\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = any\npool_mode = transaction\ndefault_pool_size = {size}\n"
            "server_round_robin = 1\n"
        )
        pooled = f"postgresql://handrail@127.0.0.1:{port}/{name}"
        with subprocess.Popen([find_pooler(), "-q", settings], user=self.user) as pooler:
            try:
                # With all its connections open, each transaction gets another than the last.
                with contextlib.ExitStack() as stack:
                    for _ in range(size):
                        stack.enter_context(_connect_soon(pooled)).execute("SELECT 1")
                yield pooled
            finally:
                pooler.kill()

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
