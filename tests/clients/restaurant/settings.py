import os

from bookings.settings import *  # noqa: F403
from bookings.settings import INSTALLED_APPS, MIDDLEWARE

ROOT_URLCONF = "restaurant.urls"
LOGIN_URL = "/sign-in/"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
HANDRAIL_BASE_URL = os.environ["HANDRAIL_BASE_URL"]
HANDRAIL_SITE = "restaurant.remote.site"

INSTALLED_APPS = [*INSTALLED_APPS, "oauth2_provider"]
OAUTH2_PROVIDER = {
    "SCOPES": {"assistant": "Find tables and prepare bookings for you", "app": "Use the app"},
    "DCR_ENABLED": True,
    "DCR_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.dcr.AllowAllDCRPermission"],
}

# As on a site with an app of its own, any token signs its user in. That is the case to guard.
MIDDLEWARE = [*MIDDLEWARE, "oauth2_provider.middleware.OAuth2TokenMiddleware"]
AUTHENTICATION_BACKENDS = [
    "oauth2_provider.backends.OAuth2Backend",
    "django.contrib.auth.backends.ModelBackend",
]
