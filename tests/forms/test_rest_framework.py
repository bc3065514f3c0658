"""A serializer gives an action its schema and its validation."""

import pytest

from support.inputs import errors


def test_the_serializer_gives_the_schema(person):
    schema = person.tools["patch_member"]["inputSchema"]
    fields = schema["properties"]
    assert schema["required"] == ["id"]
    assert list(fields) == ["id", "first_name", "email", "is_active", "groups", "last_login"]
    assert (fields["first_name"]["maxLength"], fields["email"]["format"]) == (150, "email")
    assert fields["groups"]["items"] == {"type": "integer"}
    trip = person.tools["plan_trip"]["inputSchema"]["properties"]
    assert trip.keys() == {"stops", "by"} and trip["by"]["enum"] == ["bus", "train"]
    assert trip["stops"]["items"]["required"] == ["town"]


def test_what_is_left_out_stays_as_stored(person, member, stored):
    before = stored(member)
    assert person.call("patch_member", {"id": member.id, "first_name": "Grace"})["data"]["groups"]
    assert stored(member) == before | {"first_name": "Grace"}


@pytest.mark.parametrize("nothing", [None, ""])
def test_either_kind_of_nothing_empties_a_field(person, member, stored, nothing):
    before, given = stored(member), dict.fromkeys(["email", "groups", "last_login"], nothing)
    assert person.call("patch_member", {"id": member.id, **given})["ok"]
    assert stored(member) == before | {"email": "", "groups": [], "last_login": None}


def test_it_has_the_request_and_its_defaults(person, member):
    data = person.call("plan_trip", {"stops": [{"town": "Yilan"}]})["data"]
    assert data == {"stops": [{"town": "Yilan"}], "by": "bus", "owner": member.id}


def test_every_error_comes_back_at_every_depth(person, member):
    result = person.call(
        "plan_trip", {"stops": [{"town": "Yilan"}, {"town": "Kaohsiung"}], "by": "x"}
    )
    assert errors(result).keys() == {"stops.1.town", "by"}
    result = person.call("plan_trip", {"stops": [{"town": 5, "more": 1}]})
    assert errors(result).keys() == {"stops.0.town", "stops.0.more"}
    result = person.call("patch_member", {"id": member.id, "first_name": "Root"})
    assert errors(result) == {"input": "That name is banned."}


def test_a_person_can_untick(person, member, stored):
    assert person.submit("patch_member", {"first_name": "Grace"})["ok"]
    assert stored(member).items() >= {"is_active": False, "email": "ada@example.org"}.items()
