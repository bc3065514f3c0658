"""examples/django_booking, opened to assistants with tokens from django-oauth-toolkit."""
