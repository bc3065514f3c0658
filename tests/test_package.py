"""Both distributions, built and then installed by a real resolver far from this checkout."""

import py_compile
import shlex
import shutil
import sys
import sysconfig
import tarfile
import tomllib
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import httpx
import pytest

from handrail.testing import Client
from support.manual import ROOT, run, started

AT_ROOT = ("pyproject.toml", "README.md", "LICENSE", ".gitignore")
# What a site has besides the extra. Starlette's test client needs httpx.
BESIDES = {
    "django": [],
    "flask": ["sqlalchemy==2.0.*"],
    "fastapi": ["sqlalchemy==2.0.*", "httpx"],
    "starlette": ["sqlalchemy==2.0.*", "httpx"],
}


class Environment:
    """One virtual environment serves every test, so that each dependency is compiled once."""

    def __init__(self, folder):
        self.folder = folder
        self.python = folder / "bin/python"
        self.packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
        run(f"uv venv --quiet --python {sys.executable} .", folder)

    def install_only(self, *arguments):
        """Whatever these do not require is removed, so an undeclared dependency is missing."""
        wanted = shlex.join(map(str, arguments))
        run(f"uv pip install --quiet --exact --python {self.python} {wanted}", self.folder)

    def run(self, arguments, folder=None, *, check=True):
        """Run Python, blind to PYTHONPATH."""
        return run(f"{self.python} -I {arguments}", folder or self.folder, check=check)

    def installed(self):
        return {each.name.lower(): each for each in distributions(path=[str(self.packages)])}


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("environment"))


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What git would keep of both distributions as they are now."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("src", "slim"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in AT_ROOT:
        shutil.copy(ROOT / name, folder)
    run("git init -q", folder)
    run("git add .", folder)
    run("git -c user.name=test -c user.email=test@example.org commit -qnm Test", folder)
    return folder


def build(project):
    """Make the sdist, and the wheel from that."""
    run("python -m build --no-isolation", project)
    return next(project.glob("dist/*.whl"))


@pytest.fixture(scope="module")
def full_wheel(repository):
    return build(repository)


@pytest.fixture(scope="module")
def slim_wheel(repository):
    return build(repository / "slim")


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def packaged(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if ".dist-info/" not in name}


def size_of(distribution):
    """In bytes, with the compiled files that pip would add."""
    paths = [file.locate() for file in distribution.files]
    paths += [Path(py_compile.compile(path)) for path in paths if path.suffix == ".py"]
    return sum(path.stat().st_size for path in paths)


def takes_an_order(environment, host, folder):
    printed = environment.run(f"{ROOT}/tests/support/smallest_sites.py {host}", folder).stdout
    return "確認" in printed and "{'ordered': 2}" in printed


def test_the_full_wheel_and_sdist_hold_every_file_of_the_source(repository, full_wheel):
    files = files_in(repository / "src")
    assert {".html", ".js", ".css", ".po", ".toml", ".typed"} <= {Path(f).suffix for f in files}
    assert packaged(full_wheel) == files
    with tarfile.open(next(repository.glob("dist/*.tar.gz"))) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert names >= {*AT_ROOT, *(f"src/{file}" for file in files)}


def test_the_slim_wheel_holds_the_library_and_nothing_else(repository, slim_wheel):
    library = {f"handrail/{file}" for file in files_in(repository / "src/handrail")}
    assert packaged(slim_wheel) == library


def test_both_distributions_have_one_version_and_licence_and_the_full_one_every_extra():
    full, slim = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (ROOT, ROOT / "slim")
    )
    assert slim["version"] == full["version"]
    assert slim["optional-dependencies"].keys() <= full["optional-dependencies"].keys()
    assert (ROOT / "slim/LICENSE").read_text() == (ROOT / "LICENSE").read_text()


def test_a_slim_install_with_no_extra_says_what_to_install(environment, slim_wheel):
    environment.install_only(slim_wheel)
    for module, advice in {
        "hosts.django": "handrail-slim[django]",
        "hosts.flask": "handrail-slim[flask]",
        "hosts.fastapi": "handrail-slim[fastapi]",
        "hosts.starlette": "handrail-slim[starlette]",
        "ledgers.django.models": "handrail-slim[django]",
        "ledgers.sqlalchemy": "flask, fastapi or starlette",
    }.items():
        assert advice in environment.run(f"-c 'import handrail.{module}'", check=False).stdout
    command = environment.run("-m handrail demo", check=False)
    assert command.returncode == 1
    assert command.stdout.startswith("handrail-slim is the library alone")


def test_the_django_extra_adds_at_most_12_distributions_and_15_mb(environment, slim_wheel):
    environment.install_only("django")
    before = environment.installed()
    environment.install_only(f"{slim_wheel}[django]")
    added = [each for name, each in environment.installed().items() if name not in before]
    assert 0 < len(added) <= 12
    assert sum(map(size_of, added)) <= 15_000_000


@pytest.mark.parametrize("host", BESIDES)
def test_each_hosts_extra_is_enough_to_serve_and_to_test(environment, slim_wheel, host, tmp_path):
    environment.install_only(f"{slim_wheel}[{host}]", *BESIDES[host])
    assert takes_an_order(environment, host, tmp_path)


def test_postgresql_and_passkeys_ask_for_their_extras_and_then_start(environment, slim_wheel):
    imports = (
        "from handrail import *; from handrail.hosts.starlette import Host; "
        "from handrail.ledgers.sqlalchemy import Database"
    )
    uses = {
        "postgres": "Database('postgresql:///unused')",
        "passkeys": (
            "site = Site(catalog=[]); "
            "site.consequential(tool=False, passkey='always')(lambda call: 0)"
            ".commit(lambda call: 0); "
            "Host(site, Database('site.db'), "
            "settings=Settings(base_url='http://localhost', secret='s' * 32))"
        ),
    }
    environment.install_only(f"{slim_wheel}[starlette]")
    for extra, use in uses.items():
        refused = environment.run(f'-c "{imports}; {use}"', check=False)
        assert f"handrail-slim[{extra}]" in refused.stdout
    environment.install_only(f"{slim_wheel}[starlette,postgres,passkeys]")
    environment.run(f'-c "{imports}; {"; ".join(uses.values())}"')


@pytest.mark.parametrize("source", ["path", "editable", "git"])
def test_the_slim_one_installs_from_a_checkout(environment, repository, source, tmp_path):
    arguments = {
        "path": [f"{repository}/slim[django]"],
        "editable": ["--editable", f"{repository}/slim[django]"],
        "git": [f"handrail-slim[django] @ git+{repository.as_uri()}#subdirectory=slim"],
    }
    environment.install_only(*arguments[source])
    # So that Python compiles nothing into the repository, whose files other tests list.
    found = environment.run("-B -c 'import handrail; print(handrail.__file__)'").stdout.strip()
    assert Path(found).is_relative_to(repository if source == "editable" else environment.folder)
    if source == "git":
        assert takes_an_order(environment, "django", tmp_path)


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [("eval --suite events", "lab"), ("check --db postgresql:///unused", "postgres")],
)
def test_a_command_whose_extra_is_missing_says_what_to_install(
    environment, full_wheel, arguments, extra
):
    environment.install_only(full_wheel)
    done = environment.run(f"-m handrail {arguments}", check=False)
    assert done.returncode == 1
    assert f"handrail[{extra}]" in done.stdout and "Traceback" not in done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_demo_registers_a_person_who_confirms(
    environment, repository, full_wheel, source, tmp_path
):
    environment.install_only(full_wheel if source == "wheel" else f"git+{repository.as_uri()}")
    command = environment.folder / "bin/handrail"
    with (
        started(f"{command} demo --port 8000", tmp_path, PYTHONPATH="") as url,
        httpx.Client(base_url=url, timeout=60, trust_env=False) as http,
    ):
        client = Client(http).open("/events?lang=zh-TW")
        runtime = client.response.text.partition('type="module" src="')[2].partition('"')[0]
        assert "handrail" in http.get(runtime).raise_for_status().text
        wish = {"location": "taipei", "price": "free", "level": "beginner"}
        (event,) = client.call("search_events", wish)["data"]["events"]
        client.open(f"/events/{event['id']}/register")
        client.call("prepare_event_registration", {"attendeeName": "A", "email": "a@example.org"})
        assert "確認" in client.summary.text
        assert client.confirm()["data"]["remainingCapacity"] == 7
        assert "prepare_checkout" in client.open("/shop").tools
