"""A mistake in a declaration stops the site from starting, and says how to fix it."""

import functools
import subprocess
import sys

import pytest
from pydantic import Field, create_model

from handrail import Input, Settings, SetupError, Site, Summary, Widgets
from handrail.core.ports import Visitor
from handrail.core.site import Mount
from handrail.core.turns import Turn


def prepare_order(call):
    """Show the order."""
    return Summary("Order?")


def place_order(call):
    """Place the order."""


def start(site, secret="secret"):
    return Turn(Mount(site, Settings(), secret, "/_handrail"), Visitor("s", "p", "csrf")).call


def taking(**fields):
    # A bare type is a field only since Pydantic 2.11.
    pairs = {
        name: kind if isinstance(kind, tuple) else (kind, ...) for name, kind in fields.items()
    }
    model = create_model("Given", __base__=Input, **pairs)

    def look(call, given: model):
        """Look."""

    return look


def test_a_tool_outside_the_catalog_is_refused():
    with pytest.raises(SetupError, match=r"place_order is not in the site's catalog.*tool=False"):
        Site(catalog=[]).write()(place_order)


def test_a_catalog_entry_needs_a_tool():
    with pytest.raises(SetupError, match="no such tool is declared"):
        start(Site(catalog=["ghost"]))


def test_a_consequential_action_needs_its_commit_half():
    site = Site(catalog=["prepare_order"])
    site.consequential()(prepare_order)
    with pytest.raises(SetupError, match=r"@prepare_order\.commit"):
        start(site)


def test_a_commit_half_cannot_be_in_the_catalog():
    site = Site(catalog=["prepare_order", "place_order"])
    site.consequential()(prepare_order).commit(place_order)
    with pytest.raises(SetupError, match="List prepare_order instead"):
        start(site)


def test_a_commit_half_cannot_be_declared_as_an_action_before_or_after():
    site = Site(catalog=["prepare_order", "place_order"])
    site.consequential()(prepare_order).commit(place_order)
    with pytest.raises(SetupError, match="commit half"):
        site.write()(place_order)

    site = Site(catalog=["prepare_order", "place_order"])
    with pytest.raises(SetupError, match="commit half"):
        site.consequential()(prepare_order).commit(site.write()(place_order))


def test_a_page_cannot_offer_a_commit_half_or_a_form_only_action():
    site = Site(catalog=["prepare_order"])
    commit = site.consequential()(prepare_order).commit(place_order)
    private = site.read(tool=False)(taking(page=int))
    ui = Widgets(start(site))
    with pytest.raises(SetupError, match="never offered"):
        ui.offer(commit)
    with pytest.raises(SetupError, match="no page may offer it"):
        ui.offer(private)


def test_names_are_unique():
    site = Site(catalog=["place_order"])
    site.write()(place_order)
    with pytest.raises(SetupError, match="Two actions are named place_order"):
        site.read()(place_order)


@pytest.mark.parametrize("description", ["", "x" * 501])
def test_a_description_keeps_to_its_budget(description):
    handler = taking(page=int)
    handler.__doc__ = description
    with pytest.raises(SetupError, match="1 to 500 characters"):
        Site(catalog=["look"]).read()(handler)


def test_a_fields_description_keeps_to_its_budget():
    with pytest.raises(SetupError, match="Shorten the description of page"):
        Site(catalog=["look"]).read()(taking(page=(int, Field(description="x" * 151))))


@pytest.mark.parametrize("field", ["user_id", "userId", "customer_id", "user", "username"])
def test_input_cannot_name_the_user(field):
    with pytest.raises(SetupError, match=f"takes {field}.*call.user"):
        Site(catalog=["look"]).read()(taking(**{field: str}))


def test_a_handler_is_a_function_of_an_input_model():
    def loose(call, page):
        """Look."""

    site = Site(catalog=["loose"])
    with pytest.raises(SetupError, match=r"subclass of handrail\.Input"):
        site.read()(loose)


def test_binding_an_unknown_field_lists_the_real_ones():
    with pytest.raises(SetupError, match="Its fields: page"):
        Site(catalog=["look"]).read()(taking(page=int)).bind(paeg=1)


def test_a_site_needs_a_secret():
    with pytest.raises(SetupError, match="HANDRAIL_SECRET"):
        start(Site(catalog=[]), secret="")


def test_importing_the_library_loads_no_framework_or_database():
    script = "import handrail, sys; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pydantic" in loaded
    assert not {"starlette", "django", "flask", "fastapi", "sqlalchemy", "sqlite3"} & set(loaded)


def test_an_option_that_the_risk_does_not_take_is_not_ignored():
    with pytest.raises(SetupError, match="takes no passkey="):
        Site(catalog=["place_order"]).write(passkey="always")


class Order(Input):
    item: str


class Refund(Input):
    item: str


def takes_another_model(call, refund: Refund): ...


def may_take_another(call, refund: Refund | None): ...


def takes_no_input(call): ...


def takes_too_much(call, order: Order, more): ...


@pytest.mark.parametrize(
    "half", [takes_another_model, may_take_another, takes_no_input, takes_too_much]
)
def test_a_commit_half_must_take_the_input_that_was_prepared(half):
    def prepare(call, order: Order): ...

    action = Site(catalog=[]).consequential(tool=False)(prepare)
    with pytest.raises(SetupError, match=rf"{half.__name__}\(call, given: Order\)"):
        action.commit(half)


def test_a_commit_halfs_decorator_may_supply_arguments():
    def prepare(call, order: Order): ...

    @functools.wraps(takes_too_much)
    def supplied(call, order): ...

    action = Site(catalog=[]).consequential(tool=False)(prepare)
    assert action.commit(supplied) is action.commit_half


def test_a_commit_half_cannot_swap_the_handlers_parameters():
    @Site(catalog=[]).consequential(tool=False)
    def prepare_transfer(call, source: int, payee: int): ...

    with pytest.raises(SetupError, match=r"\(call, source, payee\)"):
        prepare_transfer.commit(lambda call, payee, source: None)
