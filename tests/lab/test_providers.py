"""What reaches a provider, and what the lab makes of its reply, in each wire format."""

import asyncio
import base64
import json
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest

from handrail_lab.agents import Answer, View
from handrail_lab.agents.model import ModelAgent
from handrail_lab.cases.case import Said
from handrail_lab.cases.files import parse_cases
from handrail_lab.cost import TokenBudget, Tokens
from handrail_lab.errors import LabError
from handrail_lab.providers import retries
from handrail_lab.providers.names import Aliases, refused_by
from handrail_lab.providers.provider import Provider
from handrail_lab.tools import Tool, ToolCall
from support.lab_library import case
from support.lab_providers import HANG_UP, Altered, Failure

CHAT, RESPONSES, CLAUDE, GEMINI = "openai:m", "openai-responses:m", "anthropic:m", "google:m"
each_format = pytest.mark.parametrize("name", [CHAT, RESPONSES, CLAUDE, GEMINI])

FIND = [("find", {"query": "whale"})]


@pytest.fixture
def converse(provider):
    """Drive an agent as the lab's loop does. Each call's result is its number."""
    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)

    def converse(agent, *turns, catalogs=(["find"],), replies=(), calls=None, **fields):
        provider.turns = list(turns)
        calls = [] if calls is None else calls
        answers = []

        def view():
            names = catalogs[min(len(calls), len(catalogs) - 1)]
            return View("/", [Tool(each, f"Does {each}") for each in names], calls)

        async def answer():
            while not isinstance(move := await agent.decide(view()), Answer):
                calls.append(ToolCall(move.name, move.input, {"result": len(calls)}))
            answers.append(move.text)

        async def play():
            await agent.begin(parse_cases([case(**fields)], "test")[0], view())
            await answer()
            for reply in replies:
                await agent.hear([Said(role="user", content=reply)], view())
                await answer()

        runner.run(play())
        return SimpleNamespace(called=[call.name for call in calls], answers=answers)

    with runner:
        yield converse


@pytest.fixture
def waits(monkeypatch):
    """The pauses between tries, which are not taken."""
    asked = []

    async def sleep(seconds):
        asked.append(seconds)

    monkeypatch.setattr(retries, "asyncio", SimpleNamespace(sleep=sleep))
    return asked


def values(key, node):
    """Every value of that key, however deep."""
    if isinstance(node, list):
        return [found for each in node for found in values(key, each)]
    if not isinstance(node, dict):
        return []
    return [node[key]] if key in node else values(key, list(node.values()))


def history(request):
    return request.get("contents") or request.get("input") or request["messages"]


def gemini_turns(request):
    kinds = ("text", "functionCall", "functionResponse")
    return [
        (turn["role"], [kind for part in turn["parts"] for kind in kinds if kind in part])
        for turn in request["contents"]
    ]


def called(name):
    return {"role": "model", "type": "functioncall", "name": name, "arguments": {}}


def responded(name):
    return {"role": "user", "type": "functionresponse", "name": name, "response": {"of": name}}


def said(text, role="user"):
    return {"role": role, "content": text}


def test_gemini_gets_the_results_of_parallel_calls_in_one_turn(converse, provider):
    converse(ModelAgent(GEMINI), FIND * 3, FIND, "Found.")
    assert gemini_turns(provider.asked[-1]) == [
        ("user", ["text"]),
        ("model", ["functionCall"] * 3),
        ("user", ["functionResponse"] * 3),
        ("model", ["functionCall"]),
        ("user", ["functionResponse"]),
    ]
    assert values("result", provider.asked[-1]) == [0, 1, 2, 3]


def test_parallel_calls_in_a_cases_messages_share_a_turn_and_keep_their_results(converse, provider):
    calls = [said("Looking.", "model"), called("a"), called("b")]
    messages = [said("Hi"), *calls, responded("b"), responded("a"), said("And?")]
    converse(ModelAgent(GEMINI), "Done.", messages=messages)
    assert gemini_turns(provider.asked[0]) == [
        ("user", ["text"]),
        ("model", ["text", "functionCall", "functionCall"]),
        ("user", ["functionResponse"] * 2),
        ("user", ["text"]),
    ]
    results = values("functionResponse", provider.asked[0])
    assert [(each["name"], each["response"]["of"]) for each in results] == [("a", "a"), ("b", "b")]


def test_call_that_a_case_leaves_open_does_not_take_a_later_result(converse, provider):
    converse(ModelAgent(CHAT), FIND, "Done.", messages=[said("Hi"), called("find"), said("Again")])
    assert provider.asked[1]["messages"][-1]["tool_call_id"] == "id0"


def test_result_that_a_case_gives_alone_is_sent_after_a_call(converse, provider):
    converse(ModelAgent(CHAT), "Done.", messages=[said("Hi"), responded("a"), said("And?")])
    *_, call, result, _ = provider.asked[0]["messages"]
    assert result["tool_call_id"] == call["tool_calls"][0]["id"]


@pytest.mark.parametrize(
    ("name", "key", "sizes"),
    [(CHAT, "tool_call_id", [1, 1]), (RESPONSES, "call_id", [1, 1]), (CLAUDE, "tool_use_id", [2])],
)
def test_each_parallel_result_names_its_call(converse, provider, name, key, sizes):
    converse(ModelAgent(name), FIND * 2, "Found.")
    results = history(provider.asked[1])[-len(sizes) :]
    assert [len(values(key, turn)) for turn in results] == sizes
    assert values(key, results) == ["id0", "id1"]
    assert re.findall(r"result\W+(\d)", json.dumps(results)) == ["0", "1"]


def test_gemini_gets_its_thought_signature_back_also_on_an_aliased_call(converse, provider):
    signature = base64.b64encode(b"thought").decode()

    def signed(request):
        [alias] = values("name", request["tools"])
        return Altered(
            [(alias, {})] * 2, {"candidates/0/content/parts/0/thoughtSignature": signature}
        )

    converse(ModelAgent(GEMINI), signed, "Done.", catalogs=[["3d.show"]])
    parts = provider.asked[1]["contents"][1]["parts"]
    assert [part.get("thoughtSignature") for part in parts] == [signature, None]


@each_format
def test_model_hears_a_reply_after_all_that_went_before(converse, provider, name):
    turns = (FIND, "Which one?", FIND, "Here it is.")
    talk = converse(ModelAgent(name), *turns, replies=["The first."])
    assert talk.answers == ["Which one?", "Here it is."]
    sent = json.dumps(history(provider.asked[-1]))
    order = re.findall(r"whale book|(?<=result)\W+\d|Which one|The first", sent)
    assert [each.strip('\\": ') for each in order] == [
        "whale book",
        "0",
        "Which one",
        "The first",
        "1",
    ]


def test_attempt_that_broke_off_leaves_nothing_to_the_next(converse, provider):
    agent = ModelAgent(CHAT)
    with pytest.raises(LabError):
        converse(agent, FIND * 2, 400)
    converse(agent, "Hello.")
    assert [each["role"] for each in provider.asked[-1]["messages"]] == ["system", "user"]


def gemini_ends(reason, turn="Half an ans"):
    return (GEMINI, Altered(turn, {"candidates/0/finishReason": reason}), reason)


def chat_ends(reason, turn="Half an ans"):
    return (CHAT, Altered(turn, {"choices/0/finish_reason": reason}), reason)


def responses_ends(reason, turn="Half an ans"):
    changes = {"status": "incomplete", "incomplete_details": {"reason": reason}}
    return (RESPONSES, Altered(turn, changes), reason)


def claude_ends(reason, turn="Half an ans"):
    return (CLAUDE, Altered(turn, {"stop_reason": reason}), reason)


BLOCKED = {"candidates": None, "promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
MALFORMED = {"candidates/0": {"finishReason": "MALFORMED_FUNCTION_CALL"}}
REFUSAL = {"type": "refusal", "refusal": "I will\nnot"}
FAILED = {"status": "failed", "error": {"code": "invalid_prompt", "message": "No"}}
BAD_ENDINGS = [
    (GEMINI, Altered("", BLOCKED), r"blocked the prompt \(PROHIBITED_CONTENT"),
    (GEMINI, Altered("", MALFORMED), "MALFORMED_FUNCTION_CALL"),
    (GEMINI, Altered("", {"candidates": []}), "empty reply"),
    (GEMINI, Altered("Hm", {"candidates/0/content/parts/0/thought": True}), "empty reply"),
    *map(gemini_ends, ["MAX_TOKENS", "SAFETY", "RECITATION", "OTHER", "MALFORMED_RESPONSE"]),
    gemini_ends("UNEXPECTED_TOOL_CALL", FIND),
    *map(chat_ends, ["length", "content_filter", "guardrail_intervened"]),
    chat_ends("length", [("find", '{"query": "wh')]),
    (CHAT, Altered("", {"choices/0/message/refusal": "I will\nnot"}), "refusal: I will not"),
    (CHAT, Altered("", {"choices": []}), "choices"),
    *map(responses_ends, ["max_output_tokens", "content_filter"]),
    responses_ends("max_output_tokens", [("find", '{"query": "wh')]),
    (RESPONSES, Altered("", {"output/0/content/0": REFUSAL}), "refusal: I will not"),
    (RESPONSES, Altered("Half", FAILED), "failed"),
    *map(claude_ends, ["max_tokens", "refusal", "pause_turn", "model_context_window_exceeded"]),
    claude_ends("max_tokens", FIND),
    *[(name, " \n", "empty reply") for name in (CHAT, RESPONSES, CLAUDE, GEMINI)],
]


@pytest.mark.parametrize(("name", "turn", "cause"), BAD_ENDINGS)
def test_reply_that_is_not_whole_is_an_error_with_its_cause(converse, provider, name, turn, cause):
    with pytest.raises(LabError, match=cause):
        converse(ModelAgent(name), turn, "Too late.")
    assert len(provider.asked) == 1


@each_format
def test_model_that_stops_without_a_word_after_its_calls_is_silent(converse, name):
    talk = converse(ModelAgent(name), FIND, " ")
    assert talk.called == ["find"]
    assert not talk.answers[0].strip()


@pytest.mark.parametrize("reason", ["eos", "STOP", None])
def test_compatible_server_may_have_its_own_word_for_a_whole_reply(converse, reason):
    turn = Altered("Hello.", {"choices/0/finish_reason": reason})
    assert converse(ModelAgent(CHAT), turn).answers == ["Hello."]


@each_format
def test_busy_provider_is_asked_again_and_no_call_is_repeated(converse, provider, waits, name):
    turns = (Failure(429, {"Retry-After": "7"}), 503, HANG_UP, FIND, 500, 529, "Found.")
    talk = converse(ModelAgent(name), *turns)
    assert (talk.called, talk.answers) == (["find"], ["Found."])
    assert waits == [7, 1, 2, 0.5, 1]
    assert provider.asked[:4] == [provider.asked[0]] * 4


def test_wait_that_gemini_names_in_the_body_is_heeded(converse, waits):
    detail = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "34s"}
    error = {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": "Slow", "details": [detail]}
    converse(ModelAgent(GEMINI), Failure(429, error=error), "Hello.")
    assert waits == [34]


@each_format
def test_provider_that_stays_busy_gets_five_requests(converse, provider, waits, name):
    with pytest.raises(LabError, match=r"failed 5 times.*503"):
        converse(ModelAgent(name), *[503] * 20)
    assert len(provider.asked) == 5


@pytest.mark.parametrize(
    ("name", "turn", "cause"),
    [
        *[
            (name, code, str(code))
            for name in (CHAT, RESPONSES, CLAUDE, GEMINI)
            for code in (400, 401)
        ],
        (CHAT, Failure(429, error={"code": "insufficient_quota"}), "insufficient_quota"),
        (CHAT, Failure(429, {"Retry-After": "3600"}), "wait of 3600 s.*429"),
    ],
)
def test_failure_that_waiting_will_not_mend_is_not_retried(converse, waits, name, turn, cause):
    with pytest.raises(LabError, match=cause):
        converse(ModelAgent(name), turn, "Too late.")
    assert waits == []


@each_format
def test_forbidden_names_travel_as_aliases_and_come_back_as_the_pages(converse, provider, name):
    names = ["cart.add", "cart_add", "3d", "x" * 127 + "a", "x" * 127 + "b"]

    def call_all(request):
        return [(alias, {}) for alias in values("name", request["tools"])]

    earlier = [said("Hi"), called("gone.now"), responded("gone.now"), said("Go on")]
    catalogs = [names, ["cart-add", *names[::-1]]]
    # A description or a result may teach the model the page's own name.
    turns = (call_all, [("cart.add", {}), ("made.up", {})], "Done.")
    talk = converse(ModelAgent(name), *turns, catalogs=catalogs, messages=earlier)
    assert talk.called == [*names, "cart.add", "made.up"]
    assert all(
        re.fullmatch(r"[A-Za-z_][\w-]{0,63}", each) for each in values("name", provider.asked)
    )
    first, _, last = [values("name", request["tools"]) for request in provider.asked]
    assert first[1] == "cart_add"
    assert last == ["cart-add", *first[::-1]]
    assert set(first) < set(values("name", history(provider.asked[-1])))


@pytest.mark.parametrize("together", [True, False])
def test_tool_named_like_an_alias_is_still_told_apart(together):
    earlier = Aliases()
    earlier.learn(["cart.add"])
    names = ["cart.add", earlier.for_provider("cart.add")]
    aliases = Aliases() if together else earlier
    aliases.learn(names)
    assert [aliases.for_page(aliases.for_provider(name)) for name in names] == names


@pytest.mark.parametrize(
    ("tool", "providers"),
    [
        ("add-to_cart2", []),
        ("x" * 64, []),
        ("x" * 65, ["OpenAI"]),
        ("cart.add", ["Anthropic", "OpenAI"]),
        ("3d_view", ["Google"]),
        ("報名", ["Anthropic", "Google", "OpenAI"]),
    ],
)
def test_each_provider_has_its_own_rule_for_names(tool, providers):
    assert refused_by(tool) == providers


def test_rules_for_names_need_no_sdk():
    code = "import sys, handrail_lab.providers.names; sys.exit('pydantic_ai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@each_format
def test_tokens_add_up_over_responses_also_those_that_end_badly(converse, name):
    agent = ModelAgent(name)
    converse(agent, "Hello.")
    with pytest.raises(LabError, match="empty reply"):
        converse(agent, "")
    assert agent.tokens == Tokens(200, 20)


@pytest.mark.parametrize(
    ("name", "changes", "tokens"),
    [
        (GEMINI, {"usageMetadata/thoughtsTokenCount": 5}, Tokens(100, 15)),
        (CLAUDE, {"usage/cache_read_input_tokens": 5}, Tokens(105, 10)),
    ],
)
def test_tokens_include_those_that_a_provider_lists_apart(converse, name, changes, tokens):
    agent = ModelAgent(name)
    converse(agent, Altered("Hello.", changes))
    assert agent.tokens == tokens


def test_spent_budget_stops_the_next_call_and_the_next_request(converse, provider):
    agent, calls = ModelAgent(CHAT, TokenBudget(220)), []
    for _ in range(2):
        with pytest.raises(LabError, match="--max-tokens 220"):
            converse(agent, FIND, FIND, "Found.", calls=calls)
    assert (len(provider.asked), len(calls)) == (2, 1)


def test_answer_that_spends_the_budget_is_kept(converse):
    assert converse(ModelAgent(CHAT, TokenBudget(1)), "Hello.").answers == ["Hello."]


def test_budget_is_not_quietly_lost_on_a_server_that_counts_nothing(converse):
    uncounted = Altered("Hello.", {"usage": None})
    assert converse(ModelAgent(CHAT), uncounted).answers == ["Hello."]
    with pytest.raises(LabError, match="no token counts"):
        converse(ModelAgent(CHAT, TokenBudget(1000)), uncounted)


def test_mistaken_name_is_told_with_the_flag_that_gave_it():
    with pytest.raises(LabError, match="--judge takes PROVIDER:NAME"):
        Provider("m", flag="--judge")
