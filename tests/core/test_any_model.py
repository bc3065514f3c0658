"""A model that the site already has is an input, and is checked as strictly as an `Input`."""

import uuid
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

import pytest
import sqlmodel
from pydantic import BaseModel, ConfigDict, Field, RootModel

from handrail import Clearable, Input, SetupError, Site, Summary, Target
from handrail.testing.markup import Markup
from support.inputs import errors, offering

ID = "6f1c1d0e-3b52-4c7e-9a55-0c2f4d7b8e11"


class Line(BaseModel):
    model_config = ConfigDict(extra="allow", populate_by_name=True)
    unit_price: float = Field(alias="unitPrice")
    due: date | None = None


class Card(BaseModel):
    kind: Literal["card"]
    digits: int = 0


class Cash(BaseModel):
    kind: Literal["cash"]
    change: int = 0


class Order(BaseModel):
    count: int = Field(default=1, le=9, description="How many. " * 30)
    rush: bool = False
    tip: Decimal | None = None
    lines: list[Line] = []
    by_shop: dict[str, Line] = {}
    paid_by: Card | Cash | None = None
    then: "Order | None" = None


class ItemUpdate(sqlmodel.SQLModel):
    title: str | None = sqlmodel.Field(default=None, min_length=1, max_length=20)
    description: str | None = sqlmodel.Field(default=None, min_length=2)
    stock: int = 0
    listed: bool | None = None


class Shelf(sqlmodel.SQLModel, table=True):
    id: int | None = sqlmodel.Field(default=None, primary_key=True)
    name: str = sqlmodel.Field(max_length=5)


class Profile(Input):
    bio: Clearable[str] = "none"
    born: Clearable[date] | None = None
    tags: Clearable[list[str]] = Field(default=["new"])
    town: str | None = None


def echoing(model, **options):
    site = Site(catalog=["echo"])

    @site.write(**options)
    def echo(call, given: model):
        """Echo."""
        assert type(given) is model
        return given.model_dump(mode="json", exclude_unset=True)

    return site


@pytest.fixture(scope="module")
def ordering(tmp_path_factory):
    with offering(tmp_path_factory.mktemp("site"), echoing(Order)) as client:
        yield client


def test_the_handler_gets_its_own_class_and_can_tell_what_was_given(ordering):
    given = {"count": 1, "tip": None, "lines": [{"unitPrice": 2, "due": "2031-03-08"}]}
    lines = [{"unit_price": 2, "due": "2031-03-08"}]
    assert ordering.call("echo", given)["data"] == {"count": 1, "lines": lines}
    assert ordering.call("echo", {"lines": [{"unit_price": 2}], "tip": "1.50"})["ok"]


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"other": 1}, "other"),
        ({"lines": [{"unitPrice": 1, "other": 1}]}, "lines.0.other"),
        ({"by_shop": {"a": {"unitPrice": 1, "other": 1}}}, "by_shop.a.other"),
        ({"then": {"then": {"other": 1}}}, "then.then.other"),
        ({"paid_by": {"kind": "cash", "digits": 1}}, "paid_by.digits"),
        ({"count": "5"}, "count"),
        ({"count": True}, "count"),
        ({"count": 5.0}, "count"),
        ({"rush": "yes"}, "rush"),
        ({"lines": [{"unitPrice": "NaN"}]}, "lines.0.unitPrice"),
        ({"lines": [{"unitPrice": 1, "due": "86400"}]}, "lines.0.due"),
        ({"_boxes": "rush"}, "_boxes"),
    ],
)
def test_a_tool_gets_no_leniency_at_any_depth(ordering, given, field):
    assert list(errors(ordering.call("echo", given))) == [field]


def test_no_number_is_infinite_for_a_tool_or_a_form(tmp_path):
    with offering(tmp_path, echoing(Line)) as client:
        assert errors(client.submit("echo", {"unitPrice": "nan"})) == {
            "unitPrice": "Enter a number."
        }
        body = '{"input": {"unitPrice": 1e999}}'
        result = client._post(client.tools["echo"]["url"], body, "application/json")
        assert errors(result) == {"unitPrice": "Enter a number."}
        assert client.submit("echo", {"unitPrice": "1.5"})["data"] == {"unit_price": 1.5}


def test_the_schema_closes_every_object_and_keeps_to_its_budget(ordering):
    schema = ordering.tools["echo"]["inputSchema"]
    assert [part["additionalProperties"] for part in schema["$defs"].values()] == [False] * 4
    assert len(schema["properties"]["count"]["description"]) <= 150


def test_a_plain_model_inside_an_input_takes_no_unknown_field(tmp_path):
    class Paying(Input):
        card: Card

    with offering(tmp_path, echoing(Paying)) as client:
        assert list(errors(client.call("echo", {"card": {"kind": "card", "x": 1}}))) == ["card.x"]


def test_sqlmodel_converts_nothing_and_a_table_is_validated(tmp_path):
    with offering(tmp_path, echoing(ItemUpdate)) as client:
        assert list(errors(client.call("echo", {"stock": "5"}))) == ["stock"]
    with offering(tmp_path, echoing(Shelf)) as client:
        assert list(errors(client.call("echo", {"name": "too long"}))) == ["name"]
        assert client.call("echo", {"name": "top"})["data"] == {"name": "top"}


@pytest.mark.parametrize("base", [Input, BaseModel])
def test_every_fields_error_comes_back_at_once(tmp_path, base):
    class Entry(base):
        name: str
        count: int
        note: str = Field(max_length=2)

    with offering(tmp_path, echoing(Entry)) as client:
        result = client.call("echo", {"nmae": "x", "count": "5", "note": "long"})
        assert errors(result).keys() == {"nmae", "name", "count", "note"}
        assert result["data"]["field"] == "nmae"
        one = client.call("echo", {"name": "x", "count": 5, "note": "long"})
        assert (one["message"], one["data"]) == (
            "note: Use at most 2 characters.",
            {"field": "note"},
        )


def test_a_flood_of_errors_keeps_to_the_budget(ordering):
    result = ordering.call("echo", {f"unknown_field_{number}": 1 for number in range(500)})
    assert result["data"]["field"] == "unknown_field_0"
    assert len(errors(result)) > 10


def editing(**options):
    site = Site(catalog=["update_item"])

    @site.write(**options)
    def update_item(call, id: uuid.UUID, item: ItemUpdate, rank: Annotated[int, Field(ge=1)] = 1):
        """Change an item."""
        return {"id": id.hex, "rank": rank, "set": item.model_dump(exclude_unset=True)}

    return site, update_item


def test_a_handlers_other_parameters_are_fields_beside_its_model(tmp_path):
    site, action = editing()
    with offering(tmp_path, site) as client:
        schema = client.tools["update_item"]["inputSchema"]
        assert list(schema["properties"])[:3] == ["id", "rank", "title"]
        assert schema["required"] == ["id"]
        data = client.call("update_item", {"id": ID, "title": "New"})["data"]
        assert data == {"id": uuid.UUID(ID).hex, "rank": 1, "set": {"title": "New"}}
        wrong = client.call("update_item", {"rank": 0, "stock": "1"})
        assert errors(wrong).keys() == {"id", "rank", "stock"}
    with offering(tmp_path, site, action.bind(id=uuid.UUID(ID))) as client:
        assert client.call("update_item", {"stock": 2})["data"]["set"] == {"stock": 2}
        assert list(errors(client.call("update_item", {"id": ID}))) == ["id"]


@pytest.mark.parametrize("nothing", [None, ""])
def test_only_a_clearable_field_is_emptied(tmp_path, nothing):
    with offering(tmp_path, echoing(Profile)) as client:
        data = client.call("echo", dict.fromkeys(Profile.model_fields, nothing))["data"]
        assert data == {"bio": "", "born": None, "tags": []}
        assert client.call("echo", {})["data"] == {}
    with offering(tmp_path, editing(clearable=["description"])[0]) as client:
        result = client.call("update_item", {"id": ID, "title": nothing, "description": nothing})
        assert result["data"]["set"] == {"description": None}


def test_the_schema_says_which_fields_are_clearable(tmp_path):
    with offering(tmp_path, echoing(Profile)) as client:
        fields = client.tools["echo"]["inputSchema"]["properties"]
    assert fields["born"] == {
        "type": ["string", "null"],
        "format": "date",
        "description": "null empties it.",
    }
    assert fields["town"] == {"type": "string"}


def test_a_person_unticks_only_the_boxes_that_their_form_has(tmp_path):
    site, action = editing()
    box = '<input type="checkbox" name="listed">'
    for controls, expected in (box, {"listed": False}), ("", {}):
        with offering(tmp_path, site, action.bind(id=ID), controls=controls) as client:
            assert client.submit("update_item")["data"]["set"] == expected


def test_undo_empties_nothing_that_was_not_given(tmp_path):
    site = echoing(Profile)
    site.catalog += ("change",)

    @site.write(undo=site.actions["echo"])
    def change(call, given: Profile):
        """Change."""

    with offering(tmp_path, site) as client:
        client.call("change", {"town": "Hualien"})
        undo = Markup(client.response.json()["notice"]).forms[0]
        assert client._post_form(undo, {})["data"] == {"town": "Hualien"}


@pytest.mark.parametrize("names_it", ["model", "mapping"])
def test_a_resolved_input_reaches_the_commit_with_nothing_emptied(tmp_path, names_it):
    site = Site(catalog=["prepare_edit"])

    @site.consequential(clearable=["description"])
    def prepare_edit(call, id: int, item: ItemUpdate):
        """Show the change."""
        model = item.model_copy(update={"title": "Found"})
        return Summary("Change?", resolved=model if names_it == "model" else {"title": "Found"})

    @prepare_edit.commit
    def edit(call, id: int, item: ItemUpdate):
        return {"id": id, **item.model_dump(exclude_unset=True)}

    with offering(tmp_path, site) as client:
        client.call("prepare_edit", {"id": 7, "stock": 3})
        assert client.confirm()["data"] == {"id": 7, "stock": 3, "title": "Found"}


def test_a_marked_field_may_name_a_user():
    class Follow(Input):
        username: Target[str]

    class Attend(BaseModel):
        session_id: int
        user_id: int = 0

    def follow(call, username: Target[str]):
        """Follow."""

    assert echoing(Follow).actions and Site(catalog=["follow"]).write()(follow)
    assert echoing(Attend, targets=["session_id", "user_id"]).actions
    with pytest.raises(SetupError, match=r'takes user_id.*targets=\["user_id"\]'):
        echoing(Attend, targets=["session_id"])


@pytest.mark.parametrize(
    ("model", "options", "remedy"),
    [
        (Order, {"clearable": ["count"]}, r"Add `\| None`"),
        (Order, {"clearable": ["cuont"]}, "Its fields: count"),
        (Order, {"clearable": "tip"}, "a list of names"),
        (Order, {"fields": ["tip"]}, "no form="),
        (Order, {"form": Order}, "annotate the handler's parameter"),
        (RootModel[list[int]], {}, "named fields"),
        (Site, {}, "a type that JSON can carry"),
    ],
)
def test_a_mistaken_declaration_states_its_remedy(model, options, remedy):
    with pytest.raises(SetupError, match=remedy):
        echoing(model, **options)


def test_a_parameter_cannot_hide_a_field_and_a_commit_half_takes_them_all():
    def clash(call, count: int, order: Order): ...

    def prepare(call, id: int, order: Order): ...

    def commit(call, order: Order): ...

    site = Site(catalog=[])
    with pytest.raises(SetupError, match="two fields named count"):
        site.write(tool=False)(clash)
    with pytest.raises(SetupError, match=r"commit\(call, id, given: Order\)"):
        site.consequential(tool=False)(prepare).commit(commit)
