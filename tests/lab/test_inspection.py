"""What `handrail inspect` says besides the tools: redirects, origin trials and names."""

import base64
import json

import pytest

from handrail_lab.lint import lint
from handrail_lab.origin_trials import check_tokens
from handrail_lab.redirects import redirected_to
from handrail_lab.sites import SiteUnderTest
from handrail_lab.tools import Tool
from support import commands
from support.lab_library import case, expect, serving
from support.lab_members import IN_2020, IN_2021, IN_2100, Members, trial_token


@pytest.fixture
def club():
    with serving(Members) as server:
        yield server


def test_inspect_tells_of_the_sign_in_page_and_fails_if_tools_are_required(club):
    done = commands.run("inspect", club.url, "--require-tools", "--json")
    door = f"{club.url}door?next=/&token=[redacted]"
    assert done.status == 1
    assert json.loads(done.output) == {"tools": [], "findings": [], "redirectedTo": door}
    assert f"{club.url} redirected to {door}" in done.errors


def test_inspect_follows_a_meta_tag_and_a_script_and_checks_the_last_pages_tokens(club):
    done = commands.run("inspect", f"{club.url}by-meta", "--require-tools")
    assert done.status == 0
    assert f"redirected to {club.url}trials" in done.errors
    header, tag = [line for line in done.output.splitlines() if "origin-trial" in line]
    assert "Origin-Trial header expired on 2020-01-01" in header
    assert "meta tag expired on 2021-01-01" in tag
    assert "WARNING provider-name" in done.output


def test_eval_tells_of_the_redirect_that_left_it_without_tools(club, run):
    [summary] = run(case(expect("get_card")), site=SiteUnderTest(club.url))
    assert summary["verdict"] == "ERROR"
    assert f"redirected to {club.url}door" in summary["message"]


@pytest.mark.parametrize(
    ("asked", "reached"),
    [
        ("http://LocalHost:80", "http://localhost/"),
        ("http://me:word@localhost/a/../b", "http://localhost/b"),
        ("http://localhost/活動?q=a b#甲", "http://localhost/%E6%B4%BB%E5%8B%95?q=a%20b#%E7%94%B2"),
        ("file:///a b.html", "file:///a%20b.html"),
    ],
)
def test_browsers_own_spelling_of_an_address_is_no_redirect(asked, reached):
    assert redirected_to(asked, reached) is None


def test_move_to_another_route_of_a_hash_router_is_a_redirect():
    assert redirected_to("http://a/#/cart", "http://a/#/login") == "http://a/#/login"


def test_each_expired_token_is_named_once_and_a_current_one_is_not():
    old, older, current = trial_token(IN_2021), trial_token(IN_2020, 2), trial_token(IN_2100)
    findings = check_tokens([f'{current},"{old}"', f"{older}, {old}"], [current, ""])
    assert [finding.rule for finding in findings] == ["expired-origin-trial"] * 2


@pytest.mark.parametrize(
    "token",
    [
        "令牌",
        "AAAA",
        trial_token(IN_2020)[:-8],
        trial_token(IN_2020, version=1),
        trial_token("soon"),
        trial_token(-(10**30)),
        f"{trial_token(IN_2100)},{trial_token(IN_2100)}",
        base64.b64encode(b"\3" + bytes(67) + b"\2[]").decode(),
    ],
    ids=range(8),
)
def test_token_that_a_browser_cannot_read_is_a_warning(token):
    [finding] = check_tokens([], [token])
    assert (finding.rule, finding.severity) == ("malformed-origin-trial", "warning")


@pytest.mark.parametrize(
    ("name", "providers"),
    [("cart.add", "Anthropic, OpenAI"), ("3d_view", "Google"), ("n" * 65, "OpenAI"), ("a-b", None)],
)
def test_name_that_providers_refuse_is_a_warning_which_names_them(name, providers):
    found = [each for each in lint([Tool(name, "Do.")]) if each.rule == "provider-name"]
    assert [f"({providers})" in each.message for each in found] == ([True] if providers else [])
