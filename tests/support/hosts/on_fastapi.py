import contextlib
from typing import Annotated

from fastapi import Cookie, Depends, FastAPI, HTTPException, Response
from fastapi.responses import HTMLResponse
from jinja2 import Template
from sqlalchemy import create_engine
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine
from sqlalchemy.orm import Session

from handrail import Widgets
from handrail.hosts.fastapi import Handrail
from handrail.ledgers.sqlalchemy import upgrade_ledger
from handrail.testing.conformance import conformance_site
from support.hosts.tables import PAGE, Person, SessionStore

_PAGE = Template(PAGE, autoescape=True)


def _with_sign_in(app):
    @app.get("/sign-in/{id}")
    async def sign_in(id: str, response: Response):
        response.set_cookie("who", id)

    @app.get("/sign-out")
    async def sign_out(response: Response):
        response.delete_cookie("who")

    return app


@contextlib.contextmanager
def app(url, site=None, *, strict=False, engine=None, **options):
    """Its session dependency owns the transaction. A `strict` one refuses the anonymous."""
    site, engine = site or conformance_site(SessionStore()), engine or create_engine(url)
    upgrade_ledger(engine)

    def get_db():
        with Session(engine) as db, db.begin():
            yield db

    def get_user(db: Annotated[Session, Depends(get_db)], who: Annotated[int, Cookie()] = 0):
        if strict and not who:
            raise HTTPException(401)
        return db.get(Person, who)

    app = _with_sign_in(FastAPI())
    handrail = Handrail(site, engine=engine, db=get_db, user=get_user, secret="secret", **options)
    handrail.install(app)

    @app.get("/")
    def home(ui: Annotated[Widgets, Depends(handrail.widgets)]):
        return HTMLResponse(_PAGE.render(ui=ui, actions=site.actions.values()))

    yield app
    engine.dispose()


@contextlib.contextmanager
def async_app(url, site=None, driver="psycopg", **engine_options):
    site = site or conformance_site(SessionStore())
    is_sqlite = url.drivername == "sqlite"
    drivername = "sqlite+aiosqlite" if is_sqlite else f"postgresql+{driver}"
    engine = create_async_engine(url.set(drivername=drivername), **engine_options)

    @contextlib.asynccontextmanager
    async def lifespan(app):
        async with engine.connect() as connection:
            await connection.run_sync(upgrade_ledger)
        yield
        await engine.dispose()

    async def get_db():
        async with AsyncSession(engine, expire_on_commit=False) as db:
            yield db

    Db = Annotated[AsyncSession, Depends(get_db)]

    async def get_user(db: Db, who: Annotated[int, Cookie()] = 0):
        return await db.get(Person, who)

    app = _with_sign_in(FastAPI(lifespan=lifespan))
    handrail = Handrail(site, engine=engine, db=get_db, user=get_user, secret="secret")
    handrail.install(app)

    @app.get("/")
    async def home(db: Db, ui: Annotated[Widgets, Depends(handrail.widgets)]):
        page = await db.run_sync(lambda _: _PAGE.render(ui=ui, actions=site.actions.values()))
        return HTMLResponse(page)

    yield app
