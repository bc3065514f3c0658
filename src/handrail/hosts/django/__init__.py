"""The Django app. Its public names are those in settings, in `urls` and in its template tags."""

from handrail.core.errors import require_extra

require_extra("django", "django")
