import pytest
from django.core.checks import run_checks
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import IntegrityError, transaction
from django.shortcuts import get_object_or_404
from django.template import Context, RequestContext, Template, engines
from django.test import Client as Browser
from django.test import RequestFactory, override_settings
from rest_framework.exceptions import ValidationError as RestError

from handrail import Call, SetupError, Site, Summary, Update
from handrail.testing import Client
from handrail.testing.markup import Markup
from support.hosts import on_django

TRAIL = "/admin/handrail/auditentry/"


def signed_in(id=1):
    browser = Browser(enforce_csrf_checks=True)
    browser.get(f"/sign-in/{id}")
    return Client(browser).open("/")


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    from support.hosts.running import site_engine

    engine = site_engine(f"sqlite:///{tmp_path_factory.mktemp('django') / 'site.db'}")
    engine.dispose()
    with on_django.app(engine.url):
        yield


pytestmark = pytest.mark.usefixtures("migrated")

site, unfinished = (
    Site(catalog=["prepare_refund", "be_careless", "sign", "find_user"]),
    Site(catalog=["missing"]),
)
mailed = []


@site.consequential(allow=lambda call: call.user.has_perm("auth.view_user"))
def prepare_refund(call: Call):
    """Open the summary of a refund."""
    transaction.on_commit(lambda: mailed.append("looked"))
    return Summary("Refund?")


@prepare_refund.commit
def refund(call: Call):
    transaction.on_commit(lambda: mailed.append("refunded"))


@site.write()
def be_careless(call: Call):
    """Catch a database's error and go on."""
    try:
        type(call.user._wrapped).objects.create(username=call.user.username)
    except IntegrityError:
        return {"saved": True}


@site.write()
def sign(call: Call):
    """Add a letter to the person's name."""
    call.user.first_name += "x"
    call.user.save()


@site.read()
def find_user(call: Call):
    """Look for somebody who does not exist."""
    get_object_or_404(type(call.user._wrapped), id=0)


@pytest.fixture
def own_site(monkeypatch):
    from support.hosts import django_site

    monkeypatch.setattr(django_site, "chosen", site)
    with override_settings(HANDRAIL_SITE="support.hosts.django_site.chosen"):
        yield


def user(id):
    from django.contrib.auth.models import User

    return User.objects.get(id=id)


def test_a_sound_set_up_passes_the_checks_and_the_migrations_match_the_models():
    assert run_checks() == []
    call_command("makemigrations", "handrail", check=True, dry_run=True, verbosity=0)


@pytest.mark.parametrize(
    ("mistake", "id", "remedy"),
    [
        ({"HANDRAIL_SITE": ""}, "E001", "Set HANDRAIL_SITE"),
        ({"HANDRAIL_SITE": "os.path"}, "E001", "Set HANDRAIL_SITE"),
        ({"HANDRAIL_WAIT": -1}, "E001", "wait"),
        ({"SECRET_KEY": ""}, "E001", "SECRET_KEY"),
        ({"ROOT_URLCONF": "django.contrib.auth.urls"}, "E002", "handrail.hosts.django.urls"),
        ({"MIDDLEWARE": on_django.MIDDLEWARE[:-1]}, "E003", "HandrailMiddleware"),
        ({"MIDDLEWARE": on_django.MIDDLEWARE[2:]}, "E003", "CsrfViewMiddleware"),
    ],
)
def test_a_mistake_in_the_settings_is_a_check_that_says_what_to_do(mistake, id, remedy):
    with override_settings(**mistake):
        (error,) = run_checks(tags=["handrail"])
    assert error.id == f"handrail.{id}" and remedy in error.msg


def test_an_unfinished_site_stops_a_server_that_runs_no_checks(monkeypatch):
    from support.hosts import django_site

    monkeypatch.setattr(django_site, "chosen", unfinished)
    with (
        override_settings(HANDRAIL_SITE="support.hosts.django_site.chosen"),
        pytest.raises(SetupError, match="no such tool is declared"),
    ):
        on_django.WSGIHandler()


def test_djangos_own_csrf_rules_apply():
    person = signed_in()
    # Over HTTPS, Django wants a Referer where there is no Origin.
    headers = {"x-csrf-token": person._manifest["csrf"]}
    arguments = (person.tools["count_notes"]["url"], '{"input": {"text": ""}}', "application/json")
    refused = person.http.post(*arguments, secure=True, headers=headers)
    assert refused.json()["result"]["reason"] == "CSRF_INVALID"
    headers["referer"] = "https://testserver/"
    assert person.http.post(*arguments, secure=True, headers=headers).status_code == 200


def test_an_anonymous_visitor_costs_no_session():
    visitor = Client(Browser(enforce_csrf_checks=True)).open("/")
    assert visitor.call("count_notes", {"text": "a"})["ok"]
    assert list(visitor.http.cookies) == ["csrftoken"]


def test_a_permission_is_checked_again_at_commit_and_on_commit_runs_only_then(own_site):
    from django.contrib.auth.models import Permission

    person, needed = signed_in(2), Permission.objects.get(codename="view_user")
    assert person.call("prepare_refund")["reason"] == "PERMISSION_DENIED"
    user(2).user_permissions.add(needed)
    person.call("prepare_refund")
    user(2).user_permissions.clear()
    assert (person.confirm()["reason"], mailed) == ("PERMISSION_DENIED", [])
    user(2).user_permissions.add(needed)
    person.call("prepare_refund")
    assert person.confirm()["ok"] and mailed[-1] == "refunded"


def test_work_that_django_silently_undid_is_not_a_success(own_site):
    assert signed_in().call("be_careless")["code"] == "INTERNAL_ERROR"


def test_the_user_is_as_the_persons_last_change_left_them(own_site, monkeypatch):
    from handrail.ledgers.django.ledger import DjangoLedger

    person, lock = signed_in(), DjangoLedger.lock

    def lose_the_race(ledger, name):
        type(user(1)).objects.filter(id=1).update(first_name="first ")
        lock(ledger, name)

    monkeypatch.setattr(DjangoLedger, "lock", lose_the_race)
    assert person.call("sign")["ok"]
    assert user(1).first_name == "first x"


def test_djangos_own_404_is_a_refusal(own_site):
    assert signed_in().call("find_user")["reason"] == "TARGET_NOT_FOUND"


def test_the_admin_shows_the_trail_and_lets_not_even_a_superuser_change_it():
    from handrail.hosts.django.models import AuditEntry

    person = signed_in(3)
    person.call("add_note", {"text": "for the trail"})
    type(user(3)).objects.filter(id=3).update(is_staff=True)
    assert person.http.get(TRAIL).status_code == 403
    type(user(3)).objects.filter(id=3).update(is_superuser=True)
    assert "for the trail" in person.open(f"{TRAIL}?q=3").text
    entry = AuditEntry.objects.get(title="for the trail").id
    assert "for the trail" in person.open(f"{TRAIL}{entry}/change/").text
    browser = Browser()
    browser.force_login(user(3))
    for change in ("add/", f"{entry}/change/", f"{entry}/delete/"):
        assert browser.post(TRAIL + change, {"post": "yes"}).status_code == 403


def test_the_sites_own_summary_replaces_the_default(tmp_path):
    from handrail.web.messages import TEMPLATES

    (tmp_path / "handrail").mkdir()
    copied = (TEMPLATES / "handrail/summary.html").read_text()
    (tmp_path / "handrail/summary.html").write_text("Dear {{ user }}" + copied)
    with override_settings(TEMPLATES=[on_django.TEMPLATES | {"DIRS": [tmp_path]}]):
        person = signed_in()
        person.call("prepare_order", {"text": "<i>"})
        assert person.summary.text.startswith("Dear person1") and "<i>" in person.summary.text
        assert person.confirm()["ok"]


def test_the_tags_bind_fields_and_name_a_mistake():
    def render(tags, context=None):
        context = context or RequestContext(RequestFactory().get("/"))
        return Template("{% load handrail %}" + tags).render(context)

    assert '"required":["text"]' in render('{% handrail_tools "add_note" %}')
    assert '"text"' not in render('{% handrail_tools "add_note" "forget_me" text="a" %}')
    assert ' class="row"' in render(
        '{% handrail_form "add_note" class="row" %}{% endhandrail_form %}'
    )
    assert "data-handrail-console" in render("{% handrail_console %}")
    for tags, context, remedy in (
        ('{% handrail_tools "place_order" %}', None, "The site has: count_notes"),
        ('{% handrail_tools "add_note" txet="a" %}', None, "txet"),
        ("{% handrail_timeline %}", Context({"a": 1}), "need the request"),
    ):
        with pytest.raises(SetupError, match=remedy):
            render(tags, context)


@pytest.mark.parametrize("library", ["django", "rest_framework"])
def test_a_validation_error_names_every_field(url, library):

    site = Site(catalog=["rename"])

    @site.write()
    def rename(call):
        """Rename."""
        assert call.request.POST is not None and call.request.user == call.user
        kind = ValidationError if library == "django" else RestError
        raise kind({"title": ["It is taken."], "slug": ["It is too long."]})

    with on_django.app(url, site):
        refused = signed_in().call("rename")
    assert (refused["code"], refused["data"]["field"]) == ("INVALID_INPUT", "title")
    assert "It is taken." in str(refused) and "It is too long." in str(refused)


def test_a_view_renders_a_partial_whose_form_works(url):

    site = Site(catalog=["star"])
    partial = '{% load handrail %}{% handrail_form "star" form_id="s" %}{% endhandrail_form %}'

    @site.write()
    def star(call):
        """Star."""

    @star.view
    def show(call, given, output):
        return Update({"row": engines["django"].from_string(partial).render({}, call.request)})

    with on_django.app(url, site):
        person = signed_in()
        person.call("star")
        (form,) = Markup(person.response.json()["regions"]["row"]).forms
        assert 'id="s"' in person.response.json()["regions"]["row"]
        assert person._post_form(form, {})["ok"]
        assert "_handrail" not in form.hidden.get("_back", "")
