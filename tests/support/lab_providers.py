"""A loopback server that answers in each provider's wire format, with turns written beforehand."""

import json
from dataclasses import dataclass, field

from support.lab_library import Handler

KEY = "key-c0ffee123456"
# What every response says that it used.
INPUT_TOKENS, OUTPUT_TOKENS = 100, 10


def _openai_chat(calls, text):
    tool_calls = [
        {"id": f"id{n}", "type": "function", "function": {"name": name, "arguments": _text(input)}}
        for n, (name, input) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text, "tool_calls": tool_calls or None}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    head = {"id": "c", "object": "chat.completion", "created": 1, "model": "m"}
    return {**head, "choices": [choice], "usage": {**usage, "total_tokens": sum(usage.values())}}


def _openai_responses(calls, text):
    output = [
        {"type": "function_call", "call_id": f"id{n}", "name": name, "arguments": _text(input)}
        for n, (name, input) in enumerate(calls)
    ]
    content = [{"type": "output_text", "text": text, "annotations": []}]
    said = {"type": "message", "id": "m", "role": "assistant", "content": content}
    head = {"id": "r", "object": "response", "created_at": 1, "model": "m", "status": "completed"}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    return {**head, "output": output or [{**said, "status": "completed"}], "usage": usage}


def _anthropic(calls, text):
    content = [
        {"type": "tool_use", "id": f"id{n}", "name": name, "input": input}
        for n, (name, input) in enumerate(calls)
    ]
    return {
        "id": "m",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": content or [{"type": "text", "text": text}],
        "stop_reason": "tool_use" if calls else "end_turn",
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


def _google(calls, text):
    parts = [{"functionCall": {"name": name, "args": input}} for name, input in calls]
    content = {"role": "model", "parts": parts or [{"text": text}]}
    return {
        "candidates": [{"content": content, "finishReason": "STOP"}],
        "modelVersion": "m",
        "usageMetadata": {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS},
    }


def _text(input):
    return input if isinstance(input, str) else json.dumps(input)


FORMATS = {
    "/chat/completions": _openai_chat,
    "/responses": _openai_responses,
    "/v1/messages": _anthropic,
    ":generateContent": _google,
}


@dataclass
class Failure:
    status: int
    headers: dict = field(default_factory=dict)
    error: dict = field(default_factory=lambda: {"message": "Not now"})


@dataclass
class Altered:
    """A turn whose response has other values at these paths, such as `choices/0/finish_reason`."""

    turn: object
    changes: dict

    def applied_to(self, body):
        for path, value in self.changes.items():
            *parents, last = [int(key) if key.isdigit() else key for key in path.split("/")]
            place = body
            for key in parents:
                place = place[key]
            place[last] = value
        return body


HANG_UP = object()


class Provider(Handler):
    """A turn is a list of (tool, input), a final answer, an HTTP status to fail with, one of the
    three above, or a function that makes any of these from the request."""

    def do_POST(self):
        request = self.read_json()
        self.server.asked.append(request)
        turn = self.server.turns.pop(0)
        if callable(turn):
            turn = turn(request)
        if isinstance(turn, int):
            turn = Failure(turn, error={"message": f"Refused {self.headers['Authorization']}"})
        if isinstance(turn, Failure):
            self.reply(turn.status, {"error": turn.error}, **turn.headers)
        elif isinstance(turn, Altered):
            self.reply(200, turn.applied_to(self._written(turn.turn)))
        elif turn is not HANG_UP:
            self.reply(200, self._written(turn))

    def _written(self, turn):
        [write] = [write for path, write in FORMATS.items() if path in self.path]
        return write([], turn) if isinstance(turn, str) else write(turn, None)
