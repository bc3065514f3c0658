"""Makes the tables, two guests and their tokens in the current folder, and serves on a port."""

import sys
from datetime import timedelta

import django
from django.core.management import call_command
from django.utils import timezone


def furnish():
    from django.contrib.auth.models import Permission, User
    from oauth2_provider.models import AccessToken

    hour = timedelta(hours=1)
    for name in "guest", "other":
        user = User.objects.create_user(name, password="password")
        user.user_permissions.add(Permission.objects.get(codename="add_booking"))
        for kind, scope, life in (
            ("assistant", "assistant", hour),
            ("expired", "assistant", -hour),
            ("app", "app", hour),
        ):
            expires = timezone.now() + life
            AccessToken.objects.create(
                user=user, token=f"{name}-{kind}", scope=scope, expires=expires
            )


django.setup()
call_command("migrate", verbosity=0)
furnish()
call_command("runserver", sys.argv[1], use_reloader=False)
