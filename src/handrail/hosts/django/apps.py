from django.apps import AppConfig
from django.core import checks


class HandrailConfig(AppConfig):
    name = "handrail.hosts.django"
    label = "handrail"
    verbose_name = "Handrail"

    def ready(self) -> None:
        from handrail.hosts.django.checks import check_setup

        checks.register(check_setup, "handrail")
