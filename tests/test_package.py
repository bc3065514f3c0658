"""The wheel and the sdist, and the installed command far from this checkout.

Nothing is downloaded. A new environment gets links to just those distributions that the wheel
requires, so a dependency that it forgets to declare is missing there.
"""

import shutil
import sys
import sysconfig
import tarfile
import venv
import zipfile
from importlib.metadata import Distribution, distribution
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement

from handrail.testing import Client
from support.manual import ROOT, run, started

AT_ROOT = ("pyproject.toml", "README.md", "LICENSE", ".gitignore")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What git would keep of the package as it is now."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in AT_ROOT:
        shutil.copy(ROOT / name, folder)
    run("git init -q", folder)
    run("git add .", folder)
    run("git -c user.name=test -c user.email=test@example.org commit -qnm Test", folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository):
    # This makes the sdist, and the wheel from that.
    run("python -m build --no-isolation", repository)
    return next(repository.glob("dist/*.whl"))


def link(requirements, folder, extras=("",), seen=None):
    """Link these distributions into the folder, with all that they require."""
    seen = set() if seen is None else seen
    for wanted in map(Requirement, requirements or ()):
        applies = not wanted.marker or any(wanted.marker.evaluate({"extra": e}) for e in extras)
        if not applies or (key := (wanted.name.lower(), *wanted.extras)) in seen:
            continue
        seen.add(key)
        found = distribution(wanted.name)
        assert wanted.specifier.contains(found.version, prereleases=True), wanted
        for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
            if not (folder / top).exists():
                (folder / top).symlink_to(found.locate_file(top))
        link(found.requires, folder, ("", *wanted.extras), seen)


def install(what, folder):
    """Returns the command, in a new environment that has no extras."""
    venv.create(folder / "venv", symlinks=True)
    (builder := folder / "builder").mkdir()
    link(["hatchling"], builder)
    options = "--no-deps --no-index --no-build-isolation --no-compile --no-cache-dir"
    pip = f"{sys.executable} -m pip --python venv/bin/python"
    run(f"{pip} install {options} {what}", folder, PYTHONPATH=str(builder))
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder / "venv"}))
    link(Distribution.at(next(packages.glob("handrail-*.dist-info"))).requires, packages)
    return folder / "venv/bin/handrail"


@pytest.fixture(scope="module")
def from_wheel(wheel, tmp_path_factory):
    return install(wheel, tmp_path_factory.mktemp("from_wheel"))


@pytest.fixture(scope="module")
def from_git(repository, tmp_path_factory):
    return install(f"git+{repository.as_uri()}", tmp_path_factory.mktemp("from_git"))


def test_the_wheel_and_the_sdist_hold_every_file_of_the_package(repository, wheel):
    source = repository / "src"
    files = {str(path.relative_to(source)) for path in source.rglob("*") if path.is_file()}
    assert {".html", ".js", ".css", ".po", ".toml", ".typed"} <= {Path(f).suffix for f in files}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == files
    with tarfile.open(next(repository.glob("dist/*.tar.gz"))) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert names >= {*AT_ROOT, *(f"src/{file}" for file in files)}


@pytest.mark.parametrize("installed", ["from_wheel", "from_git"])
def test_the_installed_demo_registers_a_person_who_confirms(request, installed, tmp_path):
    command = request.getfixturevalue(installed)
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


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [("eval --suite events", "lab"), ("check --db postgresql:///unused", "postgres")],
)
def test_a_command_whose_extra_is_missing_says_what_to_install(from_wheel, arguments, extra):
    done = run(f"{from_wheel} {arguments}", from_wheel.parent, check=False, PYTHONPATH="")
    assert done.returncode == 1
    assert f"handrail[{extra}]" in done.stdout and "Traceback" not in done.stdout
