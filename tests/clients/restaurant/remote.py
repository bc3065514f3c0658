from hashlib import sha256

from django.conf import settings
from oauth2_provider.models import AccessToken

from bookings.actions import find_tables, prepare_booking, site
from bookings.models import Booking
from handrail import Remote

site.catalog += ("list_bookings",)


@site.read()
def list_bookings(call):
    """List the days on which the person has a table."""
    return {"days": [str(each.day) for each in Booking.objects.filter(guest=call.user)]}


def assistants_user(call, token):
    # Not by the request's address: the page's endpoints ask too, in order to refuse the token.
    found = AccessToken.objects.filter(token_checksum=sha256(token.encode()).hexdigest()).first()
    if found and found.is_valid(["assistant"]) and found.user and found.user.is_active:
        return found.user
    return None


remote = Remote(
    site,
    name="Restaurant",
    sign_in=settings.LOGIN_URL,
    user=assistants_user,
    authorization_server=settings.HANDRAIL_BASE_URL,
    scopes=["assistant"],
)
remote.add(find_tables)
remote.add(list_bookings)
remote.add(prepare_booking)


@site.manifest
def offered(call, route):
    return [find_tables, prepare_booking]
