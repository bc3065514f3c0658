"""The code in docs/inputs.md runs."""

import uuid

from pydantic import BaseModel

from handrail import Site
from support.django_forms import GroupForm
from support.inputs import offering
from support.manual import blocks


class ItemUpdate(BaseModel):
    title: str | None = None
    description: str | None = None


def test_the_pages_actions_are_declared_and_its_update_clears(tmp_path):
    site, id = Site(catalog=["edit_note", "update_item"]), str(uuid.uuid4())
    names = {"site": site, "uuid": uuid, "NoteForm": GroupForm, "ItemUpdate": ItemUpdate}
    for block in blocks("docs/inputs.md"):
        if block.language == "python":
            exec(block.code, names)
    with offering(tmp_path, site) as client:
        assert client.tools["edit_note"]["inputSchema"]["required"] == ["id"]
        result = client.call("update_item", {"id": id, "description": ""})
    assert result["data"] == {"id": id, "changed": {"description": None}}
