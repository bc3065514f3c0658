import pytest

from support.manual import ROOT

EXAMPLES = [
    "django_booking/bookings",
    "fastapi_account/accounts",
    "flask_newsletter/newsletter",
    "react_tasks/tasks",
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_business_logic_hides_none_of_handrail(example):
    for name in ("logic.py", "models.py"):
        lines = (ROOT / "examples" / example / name).read_text().splitlines()
        ours = {line for line in lines if "handrail" in line or "call." in line}
        assert ours <= {"from handrail import Refusal"}
