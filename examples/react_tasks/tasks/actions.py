from typing import Any

from pydantic import Field

from handrail import Action, Call, Input, Site, Summary
from tasks import logic
from tasks.logic import NewTask, PublicTask

site = Site(catalog=["list_tasks", "add_task", "finish_task", "clear_finished"])


class Which(Input):
    task_id: int = Field(ge=1, le=2**31, description="The task's id, from list_tasks.")


@site.read(untrusted=True)
async def list_tasks(call: Call) -> dict[str, list[PublicTask]]:
    """List the person's tasks, finished or not."""
    tasks = await logic.tasks_of(call.db, call.user)
    return {"tasks": [PublicTask.model_validate(task) for task in tasks]}


@site.write(home="/", done="The task is added.")
async def add_task(call: Call, new: NewTask) -> PublicTask:
    """Add a task to the person's list."""
    return await logic.add(call.db, call.user, new)


@site.write(done="The task is finished.")
async def finish_task(call: Call, which: Which) -> PublicTask:
    """Mark one of the person's tasks as finished."""
    return await logic.finish(call.db, call.user, which.task_id)


@site.consequential(home="/finished", waits=True, done="The finished tasks are deleted.")
async def clear_finished(call: Call) -> Summary | dict[str, int]:
    """Ask the person to confirm deleting all their finished tasks for good, and wait."""
    titles = [task.title for task in await logic.finished_by(call.db, call.user)]
    if not titles:
        return {"deleted": 0}
    lines = {"Tasks": ", ".join(titles)}
    return Summary("Delete finished tasks?", lines, "This cannot be undone.", confirm="Delete")


@clear_finished.commit
async def delete_finished(call: Call) -> dict[str, int]:
    finished = await logic.finished_by(call.db, call.user)
    for task in finished:
        await call.db.delete(task)
    return {"deleted": len(finished)}


@site.manifest
def offered(call: Call, route: str) -> list[Action[Any]]:
    everywhere: list[Action[Any]] = [list_tasks, add_task, clear_finished]
    return [*everywhere, finish_task] if route == "/" else everywhere
