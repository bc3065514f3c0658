from datetime import UTC, datetime

import pytest

from support.hosts.running import deployed, new_database


@pytest.fixture(scope="module")
def django_site(request, tmp_path_factory):
    from support.django_forms import site

    database = new_database(request, "sqlite", tmp_path_factory)
    with pytest.MonkeyPatch.context() as patch:
        # Playwright leaves a loop running in the thread from which the tests read their rows.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        with deployed(
            "django", database, site=site, ROOT_URLCONF="support.django_forms"
        ) as running:
            yield running


@pytest.fixture
def person(django_site):
    return django_site.person()


@pytest.fixture
def member(person):
    """The person's own record, with something in every field."""
    from django.contrib.auth.models import Group, User

    member = User.objects.latest("id")
    member.first_name, member.last_name, member.email = "Ada", " Lovelace ", "ada@example.org"
    member.date_joined = member.last_login = datetime(2030, 1, 2, 3, 4, 5, 678, UTC)
    member.save()
    member.groups.set(Group.objects.get_or_create(name=name)[0] for name in ("choir", "chess"))
    return member


@pytest.fixture
def stored():
    def read(member):
        row = type(member).objects.values().get(id=member.id)
        return row | {"groups": sorted(map(str, member.groups.all()))}

    return read
