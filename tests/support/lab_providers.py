"""A loopback server that answers in each provider's wire format, with turns written beforehand."""

import json

from support.lab_library import Handler

KEY = "key-c0ffee123456"


def _openai_chat(calls, text):
    tool_calls = [
        {"id": f"id{n}", "type": "function", "function": {"name": name, "arguments": _text(input)}}
        for n, (name, input) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text, "tool_calls": tool_calls or None}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    return {"id": "c", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}


def _openai_responses(calls, text):
    output = [
        {"type": "function_call", "call_id": f"id{n}", "name": name, "arguments": _text(input)}
        for n, (name, input) in enumerate(calls)
    ]
    content = [{"type": "output_text", "text": text, "annotations": []}]
    said = {"type": "message", "id": "m", "role": "assistant", "content": content}
    head = {"id": "r", "object": "response", "created_at": 1, "model": "m", "status": "completed"}
    return {**head, "output": output or [{**said, "status": "completed"}]}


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
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


def _google(calls, text):
    parts = [{"functionCall": {"name": name, "args": input}} for name, input in calls]
    content = {"role": "model", "parts": parts or [{"text": text}]}
    return {"candidates": [{"content": content, "finishReason": "STOP"}], "modelVersion": "m"}


def _text(input):
    return input if isinstance(input, str) else json.dumps(input)


FORMATS = {
    "/chat/completions": _openai_chat,
    "/responses": _openai_responses,
    "/v1/messages": _anthropic,
    ":generateContent": _google,
}


class Provider(Handler):
    """A turn is a list of (tool, input), a final answer, or an HTTP status to fail with."""

    def do_POST(self):
        self.server.asked.append(self.read_json())
        turn = self.server.turns.pop(0)
        if isinstance(turn, int):
            key = self.headers["Authorization"]
            self.reply(turn, {"error": {"message": f"Refused {key}"}})
            return
        [write] = [write for path, write in FORMATS.items() if path in self.path]
        self.reply(200, write([], turn) if isinstance(turn, str) else write(turn, None))
