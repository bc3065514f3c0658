import os

os.environ["FLASK_SQLALCHEMY_DATABASE_URI"] = "sqlite://"  # in memory

from handrail import testing

from app import app
from shop import Order, Wish


def rows():
    with app.app_context():
        return Wish.query.count(), Order.query.count()


def visit():
    return testing.Client(app.test_client()).open("/")


def test_an_order_waits_for_the_person():
    testing.assert_prepare_changes_nothing(visit(), "prepare_order", {"book_id": 1}, state=rows)


def test_nothing_happens_twice():
    for tool in ("add_to_wish_list", "prepare_order"):
        testing.assert_repeat_is_harmless(visit(), tool, {"book_id": 1}, state=rows)


def test_agents_see_only_what_we_approved():
    testing.assert_catalog_is_approved(visit(), "catalog.json")
