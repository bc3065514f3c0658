import pytest

from . import databases
from .outside import RELEASES

# The frozen tutorial has tests of its own, which run in a copy of its folder.
collect_ignore = [folder.name for folder in RELEASES]


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of what one release left behind."""
    return request.param


@pytest.fixture(scope="module", params=databases.KINDS)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def empty_database(request, kind, tmp_path_factory):
    """Makes a database of this kind, and gives its location."""

    def make():
        if kind == "sqlite":
            return str(tmp_path_factory.mktemp("release") / "site.db")
        return request.getfixturevalue("postgres").new_database()

    return make
