"""The setting that holds origin-trial tokens."""

import pytest
from pydantic import ValidationError

from handrail import Settings
from handrail.hosts.guest import settings_from
from handrail.web.policy import webmcp_headers

CHROME, EDGE = "Aq+chrome/0==", "A1+edge/9="


@pytest.mark.parametrize("form", ["{},{}", "{}, {},", " {} {} ", "{}\r\n{}\n", '"{}",\t"{}"'])
def test_two_browsers_tokens_make_one_header(monkeypatch, form):
    monkeypatch.setenv("HANDRAIL_ORIGIN_TRIAL", form.format(CHROME, EDGE))
    assert webmcp_headers(Settings())["origin-trial"] == f"{CHROME}, {EDGE}"


def test_a_frameworks_configuration_may_list_them():
    settings = settings_from({"HANDRAIL_ORIGIN_TRIAL": [CHROME, None, EDGE]}.get)
    assert webmcp_headers(settings)["origin-trial"] == f"{CHROME}, {EDGE}"


@pytest.mark.parametrize("blank", ["", " \n", ",", []])
def test_no_token_makes_no_header(blank):
    assert "origin-trial" not in webmcp_headers(Settings(origin_trial=blank))


@pytest.mark.parametrize(
    "bad", [f'<meta content="{CHROME}">', f"Origin-Trial: {CHROME}", "權杖", "a\0b", "a;b", "Aq…"]
)
def test_what_is_not_a_token_is_refused_before_it_reaches_a_header(bad):
    with pytest.raises(ValidationError, match=r"token cannot hold .*give only the tokens"):
        Settings(origin_trial=bad)
