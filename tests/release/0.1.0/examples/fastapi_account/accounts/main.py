from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated

from fastapi import Cookie, Depends, FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.templating import Jinja2Templates
from sqlalchemy import select
from sqlalchemy.orm import Session

from accounts import actions, logic
from accounts.models import Account, Base, engine
from handrail import Widgets
from handrail.hosts.fastapi import Handrail
from handrail.ledgers.sqlalchemy import upgrade_ledger


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    Base.metadata.create_all(engine)
    upgrade_ledger(engine)
    yield


def get_db() -> Iterator[Session]:
    with Session(engine) as db:
        yield db


Db = Annotated[Session, Depends(get_db)]


def get_account(db: Db, token: Annotated[str, Cookie()] = "") -> Account | None:
    return db.scalar(select(Account).filter_by(token=token))


app = FastAPI(lifespan=lifespan)
templates = Jinja2Templates(Path(__file__).parent / "templates")
handrail = Handrail(
    actions.site,
    engine=engine,
    db=get_db,
    user=get_account,
    secret="for this example only",
    templates=templates,
)
handrail.install(app)


@app.get("/")
def home(
    request: Request,
    account: Annotated[Account | None, Depends(get_account)],
    ui: Annotated[Widgets, Depends(handrail.widgets)],
) -> Response:
    context = {"account": account, "actions": actions, "ui": ui}
    return templates.TemplateResponse(request, "home.html", context)


@app.post("/trial")
def start_trial(db: Db) -> Response:
    """Stands in for your own sign-up and sign-in."""
    response = RedirectResponse("/", 303)
    response.set_cookie("token", logic.open_account(db).token, httponly=True)
    db.commit()
    return response
