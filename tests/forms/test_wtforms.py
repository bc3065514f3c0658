"""A WTForms form gives an action its schema and its validation."""

import copy
import json
from datetime import date, datetime
from decimal import Decimal
from types import SimpleNamespace

import pytest
import wtforms
from flask_wtf import FlaskForm
from flask_wtf.file import FileField
from wtforms.validators import DataRequired, InputRequired, Length, NumberRange, Optional

from handrail import SetupError, Site
from support.hosts.running import deployed, new_database
from support.inputs import errors, offering

pytestmark = pytest.mark.filterwarnings("ignore:Passing SelectField choices")

POST = SimpleNamespace(
    title="First",
    body=None,
    pinned=True,
    rank=0,
    price=Decimal("1.005"),
    day=date(2031, 3, 8),
    at=datetime(2031, 3, 8, 9, 30, 1, 5),  # noqa: DTZ001 (a form's time has no zone)
    shelf=2,
    topics=["a"],
    secret="a hash",
    links=["x", "y"],
)
CHOSEN = [name for name in vars(POST) if name != "links"]


class Fields:
    title = wtforms.StringField(validators=[DataRequired(), Length(max=8)], description="Its title")
    body = wtforms.TextAreaField()
    pinned = wtforms.BooleanField(default=True)
    rank = wtforms.IntegerField(validators=[InputRequired(), NumberRange(0, 5)], default=3)
    price = wtforms.DecimalField(validators=[Optional()])
    day = wtforms.DateField(format="%d/%m/%Y", validators=[Optional()])
    at = wtforms.DateTimeLocalField(validators=[Optional()])
    shelf = wtforms.SelectField(
        coerce=int, choices=lambda: [(2, "hidden")], validators=[Optional()]
    )
    topics = wtforms.SelectMultipleField(choices=[("a", "A"), ("b", "B")])
    secret = wtforms.PasswordField()
    links = wtforms.FieldList(wtforms.StringField())
    submit = wtforms.SubmitField()

    def __init__(self, taken, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.taken = taken

    def validate_title(self, field):
        if field.data == self.taken:
            raise wtforms.ValidationError("That title is taken.")


class PostForm(Fields, FlaskForm): ...


class PlainForm(Fields, wtforms.Form): ...


def blog(kind, posts):
    site = Site(catalog=["add_post", "edit_post"])
    shared = {"form": kind, "fields": CHOSEN, "arguments": lambda call: {"taken": "Taken"}}

    @site.write(**shared)
    def add_post(call, form):
        """Add a post."""
        return form.data

    @site.write(**shared, instance=lambda call, id: posts.get(id))
    def edit_post(call, form):
        """Change a post."""
        form.populate_obj(form.instance)
        vars(form.instance).pop("submit")

    return site


POSTS = {}


@pytest.fixture(scope="module")
def person(request, tmp_path_factory):
    database = new_database(request, "sqlite", tmp_path_factory)
    with deployed("flask", database, site=blog(PostForm, POSTS)) as running:
        yield running.person()


@pytest.fixture
def post():
    POSTS[1] = copy.deepcopy(POST)
    return POSTS[1]


def test_the_form_gives_the_schema_without_its_token_or_button(person):
    schema = person.tools["add_post"]["inputSchema"]
    fields = schema["properties"]
    assert (list(fields), schema["required"]) == (CHOSEN, ["title"])
    assert fields["title"] == {"type": "string", "maxLength": 8, "description": "Its title"}
    assert fields["rank"].items() >= {"minimum": 0, "maximum": 5, "default": 3}.items()
    assert fields["topics"]["items"]["enum"] == ["a", "b"]
    assert fields["shelf"] == {"type": "integer", "description": "Shelf"}
    assert "hidden" not in json.dumps(schema)
    assert person.tools["edit_post"]["inputSchema"]["required"] == ["id"]


def test_a_new_record_takes_the_defaults(person):
    data = person.call("add_post", {"title": "New", "day": "2031-03-08", "at": "2031-03-08T09:30"})[
        "data"
    ]
    expected = {"pinned": True, "rank": 3, "day": "2031-03-08", "at": "2031-03-08T09:30:00"}
    assert data.items() >= expected.items()


def test_what_is_left_out_or_not_chosen_stays_exactly_as_stored(person, post):
    assert person.call("edit_post", {"id": 1, "title": "Second"})["ok"]
    assert vars(post) == vars(POST) | {"title": "Second"}


@pytest.mark.parametrize("nothing", [None, ""])
def test_an_optional_field_is_emptied_and_a_required_one_refuses(person, post, nothing):
    given = dict.fromkeys(["title", "rank"], nothing)
    assert errors(person.call("edit_post", {"id": 1, **given})).keys() == given.keys()
    given = dict.fromkeys(["price", "day", "shelf", "topics"], nothing)
    assert person.call("edit_post", {"id": 1, "pinned": False, **given})["ok"]
    assert vars(post) == vars(POST) | dict.fromkeys(given) | {"pinned": False, "topics": []}


def test_every_error_comes_back(person, post):
    given = {
        "title": "Taken",
        "rank": 9,
        "pinned": "no",
        "shelf": 3,
        "at": "2031-03-08T09:30+08:00",
    }
    found = errors(person.call("edit_post", {"id": 1, **given}))
    assert (found.keys(), found["title"]) == (given.keys(), "That title is taken.")
    assert post == POST


def test_a_missing_record_is_not_found(person):
    assert person.call("edit_post", {"id": 2})["code"] == "NOT_FOUND"


def test_a_person_can_untick_and_may_send_the_forms_own_token_and_button(tmp_path, post):
    controls = '<input type="checkbox" name="pinned"><select name="topics" multiple></select>'
    with offering(tmp_path, blog(PlainForm, POSTS), controls=controls) as client:
        typed = {"id": 1, "day": "09/03/2031", "csrf_token": "x", "submit": "Save"}
        assert client.submit("edit_post", typed)["ok"]
        assert list(errors(client.call("edit_post", {"id": 1, "submit": True}))) == ["submit"]
    assert vars(post) == vars(POST) | {"pinned": False, "topics": [], "day": date(2031, 3, 9)}


def test_a_file_must_be_left_out():
    class PhotoForm(FlaskForm):
        photo = FileField()

    with pytest.raises(SetupError, match=r"cannot take photo.*Leave it out"):
        Site(catalog=[]).write(form=PhotoForm, tool=False)(lambda call, form: None)
