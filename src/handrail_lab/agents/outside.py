"""An agent in another program, which takes cases and calls the page's tools over MCP."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from handrail_lab.agents import Agent, Answer, Move, View
from handrail_lab.cases.case import Case, Said
from handrail_lab.mcp_server import ToolServer
from handrail_lab.tools import Tool, ToolCall

TASK = Tool(
    "handrail_task",
    "Get the person's next request, the page and its tools. Call this first. Until you finish, "
    "it gives the same request, with the page's address and tools as they are now.",
    {"type": "object", "properties": {}, "additionalProperties": False},
)
FINISH = Tool(
    "handrail_finish",
    "Hand in your answer to the person, or your question for them. This ends the task, unless "
    "the result says that they have replied.",
    {
        "type": "object",
        "properties": {"answer": {"type": "string", "description": "What you tell the person."}},
        "required": ["answer"],
        "additionalProperties": False,
    },
)
_INSTRUCTIONS = (
    f"Call {TASK.name}, do what the person asks with the page's tools, then call {FINISH.name}. "
    "A call may move the page and change its tools. Repeat while tasks remain."
)
_NO_PAGE = (
    "There is no page: these are the tools of a remote server, and the person is in a chat with "
    f"you. They see only the answer that you give to {FINISH.name}, and act after that."
)
_GO_ON = f"The person has replied. Call {TASK.name} for the conversation and the page as it is now."
_GOODBYE = 1.0


class OutsideAgent(Agent):
    name = "outside"

    def __init__(self, attempts: int) -> None:
        self._remaining = attempts
        self._server = ToolServer(_INSTRUCTIONS, self._list_tools, self._call_tool)
        self._conversation: list[dict[str, Any]] = []
        self._earlier_calls: Sequence[ToolCall] = ()
        self._turns_to_come = 0
        self._view: View | None = None
        # Set while there is something to tell: a case is ready, or the run is over.
        self._ready = asyncio.Event()
        self._taken = asyncio.Event()
        self._moves: asyncio.Queue[Move | Answer] = asyncio.Queue()
        self._reply: asyncio.Future[ToolCall] | None = None
        # What the person says to an answer: nothing, if the attempt ends there.
        self._heard: asyncio.Queue[list[dict[str, Any]]] = asyncio.Queue()
        self._one_at_a_time = asyncio.Lock()

    @asynccontextmanager
    async def listening(self, port: int) -> AsyncIterator[str]:
        async with self._server.serve_http(port) as address:
            yield address
            self._ready.set()
            await asyncio.sleep(_GOODBYE)  # Lets the client read its last reply and disconnect.

    async def begin(self, case: Case, view: View) -> None:
        self._conversation = case.prompt
        self._earlier_calls = ()
        self._turns_to_come = len(case.then)
        self._heard = asyncio.Queue()
        self._moves = asyncio.Queue()
        self.notice(view)
        self._ready.set()
        await self._taken.wait()

    async def decide(self, view: View) -> Move | Answer:
        self.notice(view)
        if len(view.calls) > len(self._earlier_calls):
            self._answer(view.calls[-1])
        return await self._moves.get()

    async def hear(self, messages: Sequence[Said], view: View) -> None:
        said = [message.model_dump() for message in messages]
        self._conversation += said
        self._earlier_calls = view.calls
        self._turns_to_come -= 1
        self.notice(view)
        self._ready.set()
        self._heard.put_nowait(said)

    def end(self) -> None:
        self._remaining -= 1
        self._view = None
        self._ready.clear()
        self._taken.clear()
        self._heard.put_nowait([])
        self._answer(ToolCall("", None, error=f"This task is over. Call {TASK.name} for the next."))

    def notice(self, view: View) -> None:
        changed = self._view is None or self._view.catalog != view.catalog
        self._view = view
        if changed:
            self._server.announce_change()

    def _answer(self, call: ToolCall) -> None:
        if self._reply and not self._reply.done():
            self._reply.set_result(call)

    async def _list_tools(self) -> Sequence[Tool]:
        await self._ready.wait()
        return [TASK, FINISH, *(self._view.catalog if self._view else [])]

    async def _call_tool(self, name: str, arguments: dict[str, Any]) -> ToolCall:
        if name == TASK.name:
            return ToolCall(name, arguments, await self._task())
        # Shielded, so that a client that gives up on a call cannot be handed its reply next time.
        return await asyncio.shield(self._move(name, arguments))

    async def _move(self, name: str, arguments: dict[str, Any]) -> ToolCall:
        async with self._one_at_a_time:
            if not self._taken.is_set() or not self._ready.is_set():
                return ToolCall(name, arguments, error=f"No task is open. Call {TASK.name} first.")
            if name != FINISH.name:
                self._reply = asyncio.get_running_loop().create_future()
                self._moves.put_nowait(Move(name, arguments))
                return await self._reply
            if not isinstance(arguments.get("answer"), str):
                return ToolCall(name, arguments, error="'answer' should be a string.")
            return ToolCall(name, arguments, await self._finish(arguments["answer"]))

    async def _finish(self, answer: str) -> dict[str, Any]:
        others = self._remaining - 1
        self._conversation.append(Said(role="model", content=answer).model_dump())
        self._moves.put_nowait(Answer(answer))
        self._ready.clear()
        # Only once this turn is graded is it known whether there will be another.
        said = await self._heard.get() if self._turns_to_come else []
        if not said:
            return {"remaining": others}
        # The open task counts, so that a client which knows only `remaining` asks for it again.
        return {"remaining": others + 1, "personReplied": True, "reply": said, "next": _GO_ON}

    async def _task(self) -> dict[str, Any]:
        await self._ready.wait()
        if self._view is None:
            return {"done": True}
        self._taken.set()
        # Not even the case's id is given: one such as RECOVERY-02 hints at what is expected.
        task = {
            "done": False,
            "messages": list(self._conversation),
            "url": self._view.url,
            "tools": [tool.to_json() for tool in self._view.catalog],
        }
        if self._earlier_calls:
            task["earlierCalls"] = [
                {"name": call.name, "input": call.input, "result": call.reply}
                for call in self._earlier_calls
            ]
        if self._view.instructions is not None:
            task |= {"setting": _NO_PAGE, "instructions": self._view.instructions}
        return task
