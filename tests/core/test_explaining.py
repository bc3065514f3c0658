"""A refusal of input is put to the person in their own language."""

import pytest
from pydantic import Field, field_validator

from handrail import Input, Refusal, Settings, Site
from handrail.core.inputs import validate
from handrail.core.ports import Visitor
from handrail.core.site import Mount
from handrail.core.turns import Turn


class Address(Input):
    code: str = Field("000", pattern=r"^\d+$")
    street: str = ""

    @field_validator("street")
    @classmethod
    def _known(cls, street):
        raise ValueError("查無此路。")


@pytest.mark.parametrize(
    ("language", "given", "words"),
    [
        ("en", '{"code": "x"}', r"String should match pattern '^\d+$'"),
        ("zh-TW", '{"code": "x"}', "無法接受這個值，請檢查後再試。"),
        ("zh-TW", '{"street": "x"}', "查無此路。"),
    ],
)
def test_pydantics_english_is_shown_only_in_english(language, given, words):
    mount = Mount(Site(catalog=[]), Settings(), "secret", "/_handrail")
    with pytest.raises(Refusal) as refused:
        validate(Address, given, strict=False)
    call = Turn(mount, Visitor("s", "p", "csrf", language)).call
    assert call.explain(refused.value) == words
