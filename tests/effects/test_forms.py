"""An effect gets what a form made of its input, and a call that means the same repeats it."""

import json
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import count
from uuid import UUID

import pytest
import wtforms
from wtforms.validators import Optional

from handrail import Input, Site, Summary, Update
from handrail.testing import Client
from support.django_forms import Group, User, forms, serializers
from support.hosts import on_django, on_flask
from support.hosts.tables import Person
from support.inputs import offering
from support.till import PAY, Held, pay

KEY = UUID(int=7)
GIVEN = {"amount": 2.5, "day": "2030-01-02", "at": "2030-01-02T03:04:05", "hour": "06:07"}
CLEANED = {
    "amount": Decimal("2.5"),
    "months": 1,
    "monthly": False,
    "day": date(2030, 1, 2),
    "at": datetime(2030, 1, 2, 3, 4, 5, tzinfo=UTC),
    "hour": time(6, 7),
    "key": KEY,
}


class GiftForm(forms.Form):
    amount = forms.DecimalField()
    months = forms.IntegerField(initial=1)
    monthly = forms.BooleanField(required=False)
    day = forms.DateField(required=False)
    at = forms.DateTimeField(required=False)
    hour = forms.TimeField(required=False)
    key = forms.UUIDField(initial=KEY)


class GiftSerializer(serializers.Serializer):
    amount = serializers.DecimalField(6, 2)
    months = serializers.IntegerField(default=1)
    monthly = serializers.BooleanField(default=False)
    day = serializers.DateField(required=False)
    at = serializers.DateTimeField(required=False)
    hour = serializers.TimeField(required=False)
    key = serializers.UUIDField(default=KEY)


class GiftWTForm(wtforms.Form):
    amount = wtforms.DecimalField()
    months = wtforms.IntegerField(default=1)
    monthly = wtforms.BooleanField()
    day = wtforms.DateField(validators=[Optional()])
    at = wtforms.DateTimeLocalField(
        validators=[Optional()], filters=[lambda at: at and at.replace(tzinfo=UTC)]
    )
    hour = wtforms.TimeField(validators=[Optional()])
    key = wtforms.StringField(default=KEY, filters=[lambda key: key and UUID(str(key))])


class MemberForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ("first_name", "last_name", "groups")


class MemberSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ("first_name", "last_name", "groups", "password")
        extra_kwargs = {"password": {"write_only": True}}  # noqa: RUF012


KINDS = [GiftForm, GiftSerializer, GiftWTForm]


@pytest.fixture(autouse=True)
def in_utc():
    from django.test import override_settings

    with override_settings(TIME_ZONE="UTC"):
        yield


def paying(effect, commit=lambda call, form: None, **options):
    site = Site(catalog=[PAY])

    @site.consequential(**options)
    def prepare_payment(call, form):
        """Open the summary of a payment."""
        return Summary("Pay?")

    prepare_payment.commit(commit)
    prepare_payment.effect(effect)
    return site


def signed_in(http):
    http.get("/sign-in/1")
    return Client(http).open("/")


def typed(values):
    return {name: (type(value), value) for name, value in values.items()}


@pytest.mark.parametrize("form", KINDS)
def test_an_effect_and_its_closing_get_cleaned_values_from_a_tool_and_a_person(tmp_path, form):
    seen = []
    site = paying(lambda call, values: seen.append(typed(vars(values))), form=form)
    site.actions[PAY].on_success(lambda call, values, _: seen.append(typed(vars(values))))
    with offering(tmp_path, site) as person:
        assert pay(person, GIVEN)["ok"]
        person.submit(PAY, GIVEN | {"monthly": "false"})
        assert person.confirm()["ok"]
    assert seen == [typed(CLEANED)] * 4


def test_nested_values_come_back_as_the_commit_half_was_given_them(tmp_path):
    class Odd(forms.Form):
        extra = forms.JSONField()
        lasts = forms.DurationField()

        def clean(self):
            return self.cleaned_data | {"by_day": {date(2030, 1, 2): [Decimal(1)]}}

    seen, extra = [], {"a": ["date", "2030-01-02"]}
    site = paying(
        lambda call, values: seen.append(vars(values)),
        lambda call, form: form.cleaned_data.clear(),
        form=Odd,
    )
    with offering(tmp_path, site) as person:
        assert pay(person, {"extra": json.dumps(extra), "lasts": "01:00:00"})["ok"]
    by_day = {date(2030, 1, 2): [Decimal(1)]}
    assert seen == [{"extra": extra, "lasts": timedelta(hours=1), "by_day": by_day}]


@pytest.mark.parametrize("form", [MemberForm, MemberSerializer])
def test_the_effect_gets_stored_values_and_keys_and_the_view_what_the_closing_wrote(url, form):
    from django.test import Client as DjangoClient

    seen = []
    site = paying(
        lambda call, values: seen.append(vars(values)),
        lambda call, form: {"saved": form.save().id, "echo": dict(form.data)},
        form=form,
        instance=lambda call, id: User.objects.get(id=id),
    )

    @site.actions[PAY].on_success
    def mark(call, values, _):
        User.objects.update(last_name="Paid")

    @site.actions[PAY].view
    def show(call, bound, output):
        own = bound.data["last_name"] if form is MemberSerializer else bound.instance.last_name
        return Update({"names": f"{own} {call.user.last_name}"})

    with on_django.app(url, site):
        signed_in(DjangoClient())
        User.objects.update(last_name="Lovelace", password="a hash")
        person = signed_in(DjangoClient())  # a new password ends the session
        member, choir = User.objects.get(), Group.objects.create(name="choir")
        member.groups.add(choir)
        assert pay(person, {"id": member.id, "first_name": "Ada"})["ok"]
    assert person.response.json()["regions"] == {"names": "Paid Paid"}
    assert seen[0].pop("password", None) is None
    assert seen == [
        {"id": member.id, "first_name": "Ada", "last_name": "Lovelace", "groups": [choir.id]}
    ]


def test_a_row_in_a_wtforms_field_comes_as_its_key(url):
    class Choice(wtforms.Form):
        friend = wtforms.IntegerField()

        def validate_friend(self, field):
            field.data = self.meta.db.get(Person, field.data)

    seen = []
    site = paying(
        lambda call, values: seen.append(values.friend),
        form=Choice,
        arguments=lambda call: {"meta": {"db": call.db}},
    )
    with on_flask.app(url, site) as app:
        assert pay(signed_in(app.test_client()), {"friend": 7})["ok"]
    assert seen == [7]


def assert_pays_once(tmp_path, site, held, typed_in, asked):
    with offering(tmp_path, site) as person:
        early, late = (Client(person.http).open("/") for _ in range(2))
        early.call(PAY, asked)
        person.submit(PAY, typed_in)
        assert person.confirm()["code"] == "IN_PROGRESS"
        assert late.call(PAY, asked)["code"] == "IN_PROGRESS"
        assert early.confirm()["code"] == "IN_PROGRESS"
        assert late.call(PAY, {"amount": 7.05})["code"] != "IN_PROGRESS"
        held.set()
        assert person.outcome()["ok"] and early.outcome()["ok"]


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("form", KINDS)
def test_a_tool_repeats_a_persons_form_that_cleans_to_the_same(tmp_path, form):
    held, keys = Held(), []
    site = paying(lambda call, values: keys.append(call.confirmation) or held(), form=form)
    assert_pays_once(tmp_path, site, held, {"amount": "7.50", "months": "1"}, {"amount": 7.5})
    assert len(keys) == 1


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("afterwards", ["cleans to something else", "is invalid"])
def test_it_is_a_repeat_too_if_the_form_does_not_clean_as_it_did(tmp_path, afterwards):
    held, keys, serials = Held(), [], count()

    class Numbered(GiftForm):
        def clean(self):
            if keys and afterwards == "is invalid":
                raise forms.ValidationError("There is such a gift already.")
            return self.cleaned_data | {"serial": next(serials)}

    site = paying(
        lambda call, values: held(), lambda call, _: keys.append(call.confirmation), form=Numbered
    )
    typed_in, asked = {"amount": "7.50", "monthly": "on"}, {"amount": 7.5, "monthly": True}
    assert_pays_once(tmp_path, site, held, typed_in, asked)
    assert len(keys) == 1


@pytest.mark.usefixtures("impatient")
def test_a_models_decimal_is_the_same_however_it_is_written(tmp_path):
    class Gift(Input):
        amount: Decimal

    site, held, keys = Site(catalog=[PAY]), Held(), []

    @site.consequential()
    def prepare_payment(call, gift: Gift):
        """Open the summary of a payment."""
        return Summary("Pay?")

    prepare_payment.commit(lambda call, gift: keys.append(call.confirmation))
    prepare_payment.effect(lambda call, gift: held())
    assert_pays_once(tmp_path, site, held, {"amount": "7.50"}, {"amount": 7.5})
    assert len(keys) == 1
