"""A small site with remote tools, on any host. A good token is `assistant-ID`."""

from handrail import Call, Consent, Input, Output, Refusal, Remote, Site, Summary, Target
from handrail.testing import Assistant
from support.hosts.tables import Person, SessionStore


class Words(Input):
    text: str


class Counted(Output):
    count: int
    person: str


def store_of(host):
    if host == "django":
        import support.hosts.on_django  # noqa: F401 (it sets Django up)
        from support.hosts.django_site import OrmStore

        return OrmStore()
    from support.hosts.on_starlette import CoreStore

    return CoreStore() if host == "starlette" else SessionStore()


def user_of(host):
    def user(call, token):
        kind, _, id = token.partition("-")
        if kind != "assistant":
            return None
        if host == "django":
            from django.contrib.auth.models import User

            return User.objects.filter(id=id).first()
        return id if host == "starlette" else call.db.get(Person, int(id))

    return user


def remote_site(host, **options):
    store, ran = store_of(host), []
    tools = ["count_notes", "my_notes", "add_note", "prepare_order", "prepare_return", "page_only"]
    site = Site(catalog=[*tools, "fill_basket"])
    site.ran = ran

    @site.read(anonymous=True)
    def count_notes(call: Call, words: Words) -> Counted:
        """Count notes."""
        return Counted(count=store.count(call, words.text), person=call.person)

    @site.read(allow=lambda call: call.person or sign_in_first())
    def my_notes(call: Call):
        """List the person's notes."""
        return {"person": call.person}

    @site.read(anonymous=True)
    def page_only(call: Call):
        """Stay on the page."""

    @site.write(done="The note is added.")
    def add_note(call: Call, words: Words):
        """Add a note."""
        ran.append("add_note")
        store.add(call, words.text)
        return {"remote": call.remote}

    @site.write(prepares=True)
    def fill_basket(call: Call, words: Words):
        """Fill the basket."""
        store.add(call, f"basket {words.text}")
        return {"basket": words.text}

    @site.consequential(done="The order is placed.")
    def prepare_order(call: Call, words: Words):
        """Prepare an order."""
        ran.append("prepare_order")
        if store.count(call, f"barred {words.text}"):
            raise Refusal("CONFLICT", "BARRED", "A secret reason.")
        if store.count(call, f"had {words.text}"):
            return {"already": True}
        terms = [Consent("terms", "I accept.", required=True)] if "terms" in words.text else []
        return Summary("Order this?", {"Item": words.text}, consents=terms)

    @prepare_order.commit
    def place_order(call: Call, words: Words):
        if store.count(call, f"barred late {words.text}"):
            raise Refusal("CONFLICT", "BARRED", "A secret reason.")
        store.add(call, f"sold {words.text}")
        return {"secret": "order number", "remote": call.remote}

    @site.consequential()
    def prepare_return(call: Call, parcel: Target[str] = ""):
        """Prepare a return."""
        if not parcel:
            choices = [(f"Parcel <{name}>", {"parcel": name}) for name in "ab"]
            raise Refusal("INVALID_INPUT", "AMBIGUOUS_TARGET", "Choose one.", choices=choices)
        return Summary("Return this?", {"Parcel": parcel})

    prepare_return.commit(lambda call, parcel: store.add(call, f"returned {parcel}"))

    def sold_here(call, words):
        store.add(call, "written by a check")
        if words.text == "unknown":
            raise Refusal("NOT_FOUND", "NOT_SOLD", "That is not sold here.")

    remote = Remote(site, name="Notes", sign_in="/sign-in", user=user_of(host), **options)
    for tool in count_notes, my_notes, add_note, prepare_return:
        remote.add(tool)
    remote.add(prepare_order, check=sold_here)
    remote.add(fill_basket, then=lambda call: prepare_order.bind(text=call.data["basket"]))
    return site


def sign_in_first():
    raise Refusal("UNAUTHORIZED", "SIGN_IN_REQUIRED", "Sign in first.")


def endpoint_of(host):
    return "/mcp" if host == "starlette" else "/_handrail/mcp"


def assistant_at(deployment, host, token=""):
    return Assistant(deployment.browser(signed_in=False), endpoint_of(host), token)
