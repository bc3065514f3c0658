from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from tasks.models import Task, User


class NewTask(BaseModel):
    title: str = Field(min_length=1, max_length=80, description="What is to be done.")


class PublicTask(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: int
    title: str
    done: bool


async def tasks_of(db: AsyncSession, user: User) -> list[Task]:
    return list(await db.scalars(select(Task).filter_by(owner_id=user.id).order_by(Task.id)))


async def finished_by(db: AsyncSession, user: User) -> list[Task]:
    return [task for task in await tasks_of(db, user) if task.done]


async def add(db: AsyncSession, user: User, new: NewTask) -> PublicTask:
    task = Task(owner_id=user.id, title=new.title)
    db.add(task)
    await db.flush()
    return PublicTask.model_validate(task)


async def finish(db: AsyncSession, user: User, task_id: int) -> PublicTask:
    task = await db.get(Task, task_id)
    if task is None or task.owner_id != user.id:
        raise HTTPException(404, "There is no such task.")
    task.done = True
    return PublicTask.model_validate(task)
