import secrets

import pytest

from handrail.ledgers.sqlalchemy.trail import ledger_problems
from support.hosts.running import deployed, new_database
from support.remote_site import assistant_at, remote_site

SET_UPS = [
    ("starlette", "postgresql"),
    ("django", "sqlite"),
    ("flask", "sqlite"),
    ("fastapi", "sqlite"),
    ("fastapi_async", "postgresql"),
]


@pytest.fixture(scope="module", params=SET_UPS, ids="-".join)
def site(request, tmp_path_factory):
    host, kind = request.param
    declared = remote_site(host)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HANDRAIL_WAIT", "0")
        patch.setenv("HANDRAIL_RATE_LIMIT", "off")
        with deployed(
            host, new_database(request, kind, tmp_path_factory), site=declared
        ) as running:
            running.host, running.ran = host, declared.ran
            yield running
            with running.engine.connect() as db:
                assert list(ledger_problems(db)) == []


@pytest.fixture
def assistant(site):
    site.ran.clear()
    return assistant_at(site, site.host)


@pytest.fixture
def word():
    return secrets.token_hex(6)
