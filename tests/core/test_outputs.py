"""What a handler hands back is fit for its reader."""

import pytest
from sqlmodel import Field, SQLModel

from handrail import Site, Summary
from support.inputs import offering


class KeyHolderPublic(SQLModel):
    id: int = Field(primary_key=True)


class KeyHolder(KeyHolderPublic, table=True):
    hashed_password: str


@pytest.mark.parametrize(
    ("shape", "code"),
    [
        (lambda row: row, "INTERNAL_ERROR"),
        (lambda row: {"holders": [row]}, "INTERNAL_ERROR"),
        (KeyHolderPublic.model_validate, "SUCCESS"),
    ],
)
def test_a_rows_password_never_reaches_the_agent(tmp_path, shape, code):
    site = Site(catalog=["who"])

    @site.read()
    def who(call):
        """Tell."""
        return shape(KeyHolder(id=1, hashed_password="argon"))

    with offering(tmp_path, site) as person:
        assert person.call("who")["code"] == code
        assert "argon" not in person.response.text


def test_a_line_with_no_value_is_a_dash(tmp_path):
    site = Site(catalog=["prepare_deletion"])

    @site.consequential()
    def prepare_deletion(call):
        """Delete."""
        return Summary("Delete?", {"Description": None})

    prepare_deletion.commit(lambda call: None)
    with offering(tmp_path, site) as person:
        person.call("prepare_deletion")
        assert "—" in person.summary.text and "None" not in person.summary.text
        assert person.confirm()["ok"]
