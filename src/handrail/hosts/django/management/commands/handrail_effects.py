from typing import Any

from django.core.management.base import BaseCommand

from handrail.hosts.django.effects import driver


class Command(BaseCommand):
    help = "Try the effects that are due, and close those whose time is up."

    def handle(self, *args: Any, **options: Any) -> str:
        return f"Effects tried: {driver().finish_due()}."
