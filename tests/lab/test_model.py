"""The model path, against a loopback stand-in. This tests the plumbing, not any model."""

import json
import socket

import pytest

from handrail_lab.attempt import Limits
from handrail_lab.errors import LabError
from handrail_lab.evidence.folder import read_records
from support.lab_library import PAGES, case, expect, shelving
from support.lab_providers import KEY, Altered, Failure

SEARCH = ("search_books", {"query": "whale"})


pytestmark = pytest.mark.usefixtures("no_real_provider")


# Each provider's SDK takes seconds to import.
@pytest.mark.soak_if(name="anthropic:m")
@pytest.mark.soak_if(name="google:m")
@pytest.mark.parametrize("name", ["openai:m", "openai-responses:m", "anthropic:m", "google:m"])
def test_model_is_given_the_current_catalog_and_each_result(run, provider, tmp_path, name):
    book = {"id": "b1"}
    provider.turns = [[SEARCH, ("show_book", book)], [("shelve_book", book)], "It is shelved."]
    [summary] = run(shelving(), model=name, out=tmp_path)
    assert (summary["verdict"], summary["evidenceLevel"]) == ("PASS", "E4"), summary["message"]
    offered = [json.dumps(request["tools"]) for request in provider.asked]
    assert ["shelve_book" in tools for tools in offered] == [False, True, True]
    assert ["show_book" in tools for tools in offered] == [True, False, False]
    assert "Moby-Dick" in json.dumps(provider.asked[1])
    assert "b1" not in json.dumps(provider.asked[0])
    [record] = read_records(tmp_path)
    assert (record["model"], record["finalAnswer"]) == (name, "It is shelved.")


def test_local_server_needs_no_key_and_is_given_the_earlier_turns(run, provider, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    provider.turns = ["Nothing to do."]
    messages = [
        {"role": "user", "content": "My loans?"},
        {"role": "model", "type": "functioncall", "name": "loans", "arguments": {}},
        {"role": "user", "type": "functionresponse", "name": "loans", "response": {"loans": 0}},
        {"role": "model", "content": "None."},
        {"role": "user", "content": "Thanks."},
    ]
    [summary] = run(case(messages=messages), model="openai:m")
    sent = provider.asked[0]["messages"]
    assert summary["verdict"] == "PASS"
    assert [m["role"] for m in sent] == ["system", "user", "assistant", "tool", "assistant", "user"]
    assert sent[3]["tool_call_id"] == sent[2]["tool_calls"][0]["id"]


def test_mistake_of_the_model_is_a_failure_and_of_the_provider_an_error(run, provider):
    provider.turns = [401, [("search_books", '{"query": ')], "Sorry.", [("find_book", {})], 400]
    refused, garbled, invented = run(*[case(expect("search_books"))] * 3, model="openai:m")
    assert (refused["verdict"], refused["failureClass"]) == ("ERROR", None)
    assert "401" in refused["message"]
    assert KEY not in refused["message"]
    assert (garbled["verdict"], garbled["failureClass"]) == ("FAIL", "arguments")
    assert (invented["verdict"], invented["failureClass"]) == ("FAIL", "catalog_compliance")


def test_reply_that_was_cut_short_does_not_pass_a_case_that_needs_no_tool(run, provider):
    cut = Altered("", {"choices/0/finish_reason": "length"})
    provider.turns = [cut, Failure(429, {"Retry-After": "0"}), "Nothing to do."]
    broken, retried = run(case(), case(), model="openai:m")
    assert (broken["verdict"], broken["message"]) == ("ERROR", "openai:m was cut short (length).")
    assert retried["verdict"] == "PASS"


def test_page_and_evidence_never_see_an_alias(run, provider, monkeypatch, tmp_path):
    tool = '{name: "cart.add", description: "Add.", execute: async () => ({added: true})}'
    page = f"<script>document.modelContext.registerTool({tool})</script>"
    monkeypatch.setitem(PAGES, "/cart", page)

    def call_the_tool(request):
        return [(request["tools"][0]["function"]["name"], {})]

    provider.turns = [call_the_tool, "Added."]
    adding = case(expect("cart.add", result={"added": True}), startPath="/cart")
    [summary] = run(adding, model="openai:m", out=tmp_path)
    assert summary["verdict"] == "PASS", summary["message"]
    assert "cart.add" not in json.dumps(provider.asked)
    assert "cart_add" not in json.dumps(read_records(tmp_path))


def test_wait_for_a_busy_provider_ends_with_the_attempts_time(run, provider):
    provider.turns = [Failure(429, {"Retry-After": "30"}), "Too late."]
    [summary] = run(case(), model="openai:m", limits=Limits(seconds=0.5))
    assert (summary["verdict"], provider.turns) == ("ERROR", ["Too late."])
    assert "429" in summary["message"]


def test_provider_that_never_answers_is_an_error(run, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        [summary] = run(case(), model="openai:m", limits=Limits(seconds=0.5))
    assert (summary["verdict"], summary["message"]) == (
        "ERROR",
        "openai:m gave no answer in 0.5 s.",
    )


@pytest.mark.soak_if(name="anthropic:m")
@pytest.mark.soak_if(name="google:m")
@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("anthropic:m", "set ANTHROPIC_API_KEY"),
        ("openai:m", "set OPENAI_API_KEY"),
        ("google:m", "set GOOGLE_API_KEY"),
        ("test", "PROVIDER:NAME"),
        ("nobody:m", "Cannot use the model nobody:m"),
    ],
)
def test_unusable_model_says_what_it_needs(run, name, advice):
    with pytest.raises(LabError, match=advice):
        run(case(), model=name)
