import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException
from fastapi.middleware.cors import CORSMiddleware
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from handrail import Settings
from handrail.hosts.fastapi import Handrail
from handrail.ledgers.sqlalchemy import upgrade_ledger
from tasks import actions, logic
from tasks.logic import NewTask, PublicTask
from tasks.models import Base, User, engine


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with engine.connect() as connection:
        await connection.run_sync(Base.metadata.create_all)
        await connection.commit()
        await connection.run_sync(upgrade_ledger)
    yield
    await engine.dispose()


async def get_db() -> AsyncIterator[AsyncSession]:
    async with AsyncSession(engine, expire_on_commit=False) as db:
        yield db


Db = Annotated[AsyncSession, Depends(get_db)]
Bearer = Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]


async def get_user(db: Db, bearer: Bearer) -> User:
    user = await db.scalar(select(User).filter_by(token=bearer.credentials))
    if user is None:
        raise HTTPException(401)
    return user


CurrentUser = Annotated[User, Depends(get_user)]

settings = Settings(secret="for this example only")
app = FastAPI(lifespan=lifespan)
app.add_middleware(
    CORSMiddleware, allow_origins=settings.allowed_origins, allow_methods=["*"], allow_headers=["*"]
)
Handrail(actions.site, engine=engine, db=get_db, user=get_user, settings=settings).install(app)


@app.post("/api/trial")
async def start_trial(db: Db) -> dict[str, str]:
    """Stands in for your own sign-up and sign-in."""
    user = User(token=secrets.token_urlsafe())
    db.add(user)
    await db.commit()
    return {"token": user.token}


@app.get("/api/tasks")
async def read_tasks(db: Db, user: CurrentUser) -> list[PublicTask]:
    return [PublicTask.model_validate(task) for task in await logic.tasks_of(db, user)]


@app.post("/api/tasks")
async def create_task(db: Db, user: CurrentUser, new: NewTask) -> PublicTask:
    task = await logic.add(db, user, new)
    await db.commit()
    return task


@app.post("/api/tasks/{task_id}/finish")
async def finish_task(db: Db, user: CurrentUser, task_id: int) -> PublicTask:
    task = await logic.finish(db, user, task_id)
    await db.commit()
    return task
