import pytest

from handrail.testing.conformance import Conformance
from support.hosts.running import HOSTS, deployed, new_database


@pytest.fixture(
    scope="class",
    params=[(host, kind) for host in HOSTS for kind in ("sqlite", "postgresql")],
    ids="-".join,
)
def deployment(request, tmp_path_factory):
    host, kind = request.param
    with deployed(host, new_database(request, kind, tmp_path_factory)) as running:
        yield running


# Starlette and FastAPI's async form take the same ledger to PostgreSQL.
@pytest.mark.soak_if(deployment=("flask", "postgresql"))
@pytest.mark.soak_if(deployment=("fastapi", "postgresql"))
class TestEveryHost(Conformance):
    pass
