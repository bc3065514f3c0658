"""A Django site whose actions are its forms and serializers, on Django's own users and groups."""

from support.hosts import on_django  # noqa: F401 (it sets Django up)

# isort: split
from django import forms
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.models import Group, User
from django.http import HttpResponse
from django.template import engines
from django.urls import path
from rest_framework import serializers

from handrail import Site, Summary, Update
from support.hosts import django_site


class MemberForm(forms.ModelForm):
    class Meta:
        model = User
        fields = (
            "first_name",
            "last_name",
            "email",
            "is_active",
            "groups",
            "date_joined",
            "password",
        )
        widgets = {"password": forms.PasswordInput}  # noqa: RUF012

    def __init__(self, *args, user, **kwargs):
        super().__init__(*args, **kwargs)
        self.fields["password"].required = False
        self.fields["groups"].queryset = Group.objects.exclude(name="secret")
        self.fields["email"].disabled = user.username == "locked"

    def clean(self):
        if self.cleaned_data.get("first_name") == self.cleaned_data.get("last_name") == "Same":
            raise forms.ValidationError("The two names must differ.")


class GroupForm(forms.ModelForm):
    class Meta:
        model = Group
        fields = ("name",)


class TaggingForm(forms.ModelForm):
    """It takes no data, and knows its initial values only when it is being shown."""

    tags = forms.CharField(required=False)

    class Meta:
        model = User
        fields = ("first_name",)

    def __init__(self, request, instance=None):
        self.request = request
        is_shown = request.method == "GET"
        initial = {"tags": " ".join(sorted(map(str, instance.groups.all())))} if is_shown else None
        super().__init__(None if is_shown else request.POST, instance=instance, initial=initial)

    def save(self):
        self.instance.groups.set(Group.objects.filter(name__in=self.data["tags"].split()))
        return super().save()


class BookingForm(forms.Form):
    seats = forms.IntegerField(min_value=1, max_value=6, help_text="<b>Seats</b> to book. " * 20)
    day = forms.DateField(input_formats=["%d.%m.%Y"], required=False)
    room = forms.ChoiceField(choices=[("a", "Hall"), ("More", [("b", "Loft")])], initial="a")
    host = forms.ChoiceField(choices=lambda: [("hidden-host", "")], required=False)
    remind = forms.BooleanField(required=False, initial=True)
    price = forms.DecimalField(required=False)
    photo = forms.FileField(required=False)

    def __init__(self, desk, **kwargs):
        super().__init__(**kwargs)
        self.fields["desk"] = forms.CharField(initial=desk, max_length=5)


class MemberSerializer(serializers.ModelSerializer):
    is_active = serializers.BooleanField(default=False)

    class Meta:
        model = User
        fields = ("id", "first_name", "email", "is_active", "groups", "last_login")

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.fields["email"].read_only = self.context["request"].user.username == "locked"

    def validate(self, attrs):
        if attrs.get("first_name") == self.context["banned"]:
            raise serializers.ValidationError("That name is banned.")
        return attrs


class StopSerializer(serializers.Serializer):
    town = serializers.CharField(max_length=5)


class TripSerializer(serializers.Serializer):
    stops = StopSerializer(many=True)
    by = serializers.ChoiceField(["bus", "train"], default="bus")
    owner = serializers.HiddenField(default=serializers.CurrentUserDefault())


BOOKING_FIELDS = ["seats", "day", "room", "host", "remind", "price"]
site = Site(
    catalog=[
        *("edit_member", "rename_member", "tag_member", "add_group", "book", "prepare_rename"),
        *("change_password", "patch_member", "plan_trip"),
    ]
)


def member(call, id):
    return User.objects.get(id=id, is_superuser=False)


@site.write(form=MemberForm, instance=member)
def edit_member(call, form):
    """Change a member."""
    form.save()
    return {"changed": form.changed_data}


@site.write(form=MemberForm, instance=lambda call: call.user, fields=["first_name"])
def rename_member(call, form):
    """Change your name."""
    form.save()


@site.write(form=TaggingForm, instance=member)
def tag_member(call, form):
    """Tag a member."""
    return {"by": form.request.user.id, "saved": form.save().id}


@site.write(form=GroupForm, home=lambda call, form: f"/?group={form.instance.id}")
def add_group(call, form):
    """Add a group."""
    return {"id": form.save().id}


@add_group.view
def show_group(call, form, output):
    return Update({"group": form.instance.name})


@site.read(form=BookingForm, fields=BOOKING_FIELDS, arguments=lambda call: {"desk": "front"})
def book(call, form, desk: str | None = None):
    """Quote a booking."""
    return form.cleaned_data


@site.consequential(
    form=MemberForm, instance=lambda call: call.user, fields=["first_name", "groups"]
)
def prepare_rename(call, form):
    """Show the new name."""
    return Summary("Rename?", {"From": call.user.first_name, "To": form.instance.first_name})


@prepare_rename.commit
def rename(call, form):
    return {"name": form.save().first_name}


@site.write(form=PasswordChangeForm)
def change_password(call, form):
    """Change your password."""


@site.write(
    form=MemberSerializer, instance=member, arguments=lambda call: {"context": {"banned": "Root"}}
)
def patch_member(call, serializer):
    """Change a member."""
    serializer.save()
    return serializer.data


@site.read(form=TripSerializer)
def plan_trip(call, serializer):
    """Plan a trip."""
    return serializer.validated_data | {"owner": serializer.validated_data["owner"].id}


PAGE = """<!doctype html><html lang="en"><title>Members</title>
{% load handrail %}{% handrail_tools TOOLS %}
{% handrail_form "edit_member" id=request.user.id %}{% csrf_token %}{{ form }}
<button>Save</button>{% endhandrail_form %}
{% handrail_form "book" %}{% endhandrail_form %}
{% handrail_form "rename_member" %}{% endhandrail_form %}
{% handrail_form "patch_member" id=request.user.id %}
<input type="checkbox" name="is_active">{% endhandrail_form %}"""


def home(request):
    source = PAGE.replace("TOOLS", " ".join(f'"{name}"' for name in site.catalog))
    form = MemberForm(user=request.user, instance=request.user)
    return HttpResponse(engines["django"].from_string(source).render({"form": form}, request))


urlpatterns = [path("", home), *django_site.urlpatterns]
