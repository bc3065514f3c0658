"""The pytest suite that every host and ledger must pass.

Serve `conformance_site(store)` on a real port, subclass `Conformance`, and give the subclass a
`deployment` fixture.
"""

import pytest

_PARTS = ("applications", "confirming", "deployment", "paying", "racing", "requests", "writing")
pytest.register_assert_rewrite(*(f"{__name__}.{part}" for part in _PARTS))

from handrail.testing.conformance.applications import Applications  # noqa: E402
from handrail.testing.conformance.confirming import Confirming  # noqa: E402
from handrail.testing.conformance.deployment import Deployment  # noqa: E402
from handrail.testing.conformance.paying import Paying  # noqa: E402
from handrail.testing.conformance.racing import Racing  # noqa: E402
from handrail.testing.conformance.requests import Requests  # noqa: E402
from handrail.testing.conformance.site import conformance_site  # noqa: E402
from handrail.testing.conformance.writing import Writing  # noqa: E402

__all__ = ["Conformance", "Deployment", "conformance_site"]


class Conformance(Requests, Applications, Writing, Confirming, Paying, Racing):
    """Each test leaves the ledger's invariants holding."""
