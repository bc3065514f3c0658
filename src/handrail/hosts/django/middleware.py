"""Sends WebMCP's headers, and stops a server whose set-up is wrong: those run no system checks."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from django.db import connections
from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from handrail.core.errors import SetupError
from handrail.core.results import log
from handrail.hosts.django.conf import guest
from handrail.hosts.django.effects import driver
from handrail.ledgers.django.ledger import DjangoLedger
from handrail.ledgers.django.models import AuditEntry, StoredLink
from handrail.ledgers.writing import require_supported


class HandrailMiddleware(MiddlewareMixin):
    def __init__(self, get_response: Any) -> None:
        super().__init__(get_response)
        driver()
        require_supported(connections[DjangoLedger().db].vendor)
        # In a thread, since an ASGI server loads this on its event loop and others fork after it.
        with ThreadPoolExecutor(1) as thread:
            if thread.submit(_lacks_tables).result():
                raise SetupError("Handrail's tables are missing. Run: python manage.py migrate")

    def process_request(self, request: HttpRequest) -> None:
        # Only a test has a transaction open by now, and no other thread could see its rows.
        if driver().is_needed and not connections[DjangoLedger().db].in_atomic_block:
            driver().start()

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> Any:
        for name, value in guest().page_headers(response.headers).items():
            response.headers[name] = value
        return response


def _lacks_tables() -> bool:
    newest = StoredLink if guest().site.remote or driver().is_needed else AuditEntry
    try:
        with closing(connections[DjangoLedger().db]) as connection:
            return newest._meta.db_table not in connection.introspection.table_names()
    except Exception as error:
        # A database that is down, or that a test forbids, is no mistake in the set-up.
        log.info("Handrail's tables were not checked: %s", type(error).__name__)
        return False
