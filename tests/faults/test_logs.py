"""What the log says when things go wrong, and what it never says."""

import logging
import socket

import pytest

from handrail_sites.operations.logs import DiscreetFormatter
from support.events import PREPARE
from support.faults import Server, add_event
from support.sites import eventually

NAME, EMAIL = "Private Name", "private@example.com"
REFUSE_REGISTRATIONS = {
    # Both put personal data in the driver's message: PostgreSQL quotes the whole row.
    "sqlite": (
        "CREATE TRIGGER broken BEFORE INSERT ON registrations"
        f" BEGIN SELECT RAISE(ABORT, '{NAME} {EMAIL}'); END"
    ),
    "postgresql": "ALTER TABLE registrations ADD CHECK (email = '')",
}


def test_a_failure_is_logged_by_reference_type_and_place_and_nothing_private(database_url):
    with Server(database_url) as site:
        person = site.person(f"/manage/private-link?email={EMAIL}")
        person.open(f"/events/{add_event(site, 'evt-talk')}/register")
        person.call(PREPARE, {"attendeeName": NAME, "email": EMAIL})
        form = person.summary.form
        site.rows(REFUSE_REGISTRATIONS[site.database.engine.name])
        result = person.confirm()
        assert result["code"] == "INTERNAL_ERROR"
        with socket.create_connection(("127.0.0.1", site.port)) as garbled:
            garbled.sendall(f"{NAME} /manage/private-link\r\n\r\n".encode())
            eventually(lambda: "Invalid HTTP request" in site.log)

        assert f"Internal error {result['data']['reference']}" in site.log
        assert "sqlite3.IntegrityError" in site.log or "CheckViolation (23514)" in site.log
        assert "registering/registrations.py:" in site.log
        tokens = [form.hidden["intent"], form.hidden["csrf"], *person.http.cookies.values()]
        assert [text for text in (NAME, EMAIL, "private-link", *tokens) if text in site.log] == []


def formatted(logger, message, *arguments, error=None):
    caught = error and (type(error), error, error.__traceback__)
    record = logging.LogRecord(logger, logging.ERROR, "place.py", 7, message, arguments, caught)
    return DiscreetFormatter().format(record)


@pytest.mark.parametrize(
    ("record", "kept"),
    [
        (("asyncio", f"Exception in callback greet('{NAME}')"), "place.py:7"),
        (("uvicorn.error", "Returned '%s' for %d", NAME, 3), "Returned '…' for 3"),
        (("uvicorn.error", f"Traceback:\nValueError: {NAME}"), "Traceback:"),
        (("handrail", "Mail failed: %s", ValueError(NAME)), "Mail failed: ValueError"),
        (("handrail", ValueError(NAME)), "ValueError"),
        (("handrail", "No mail to <%s>", EMAIL), "No mail to <[address]>"),
        (("handrail", "Too few places", NAME), "Too few places"),
    ],
)
def test_a_line_keeps_its_point_and_loses_its_data(record, kept):
    assert formatted(*record).endswith(kept)


def test_every_cause_is_listed_without_its_message():
    with pytest.raises(RuntimeError) as caught:
        try:
            {}[NAME]
        except KeyError as error:
            raise RuntimeError(EMAIL) from error
    text = formatted("uvicorn.error", "Exception in ASGI application\n", error=caught.value)
    assert "RuntimeError" in text
    assert "caused by KeyError" in text
    assert __file__ in text
    assert "private" not in text.lower()
