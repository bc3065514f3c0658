import time
from typing import Any

from django.core.management.base import BaseCommand

from handrail.ledgers.django.ledger import DjangoLedger


class Command(BaseCommand):
    help = "Remove old idempotency keys and unspent intents."

    def handle(self, *args: Any, **options: Any) -> str:
        return f"Rows cleaned: {DjangoLedger().clean(time.time())}."
