"""The two tools as most would write them: FastAPI `def` endpoints, SQLAlchemy Core and SQLite.

python usual.py PORT EVENTS_JSON DATABASE

It has Handrail's durability (WAL, synchronous=FULL), but renders no HTML and keeps no audit trail.
"""

import json
import secrets
import sys
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi_webmcp import FastAPIWebMCP, webmcp_tool
from pydantic import BaseModel
from sqlalchemy import JSON, Column, MetaData, Table, Text, create_engine, event, select
from sqlalchemy.dialects.sqlite import insert

port, events_file, database = sys.argv[1:]
engine = create_engine(f"sqlite:///{database}", connect_args={"timeout": 30}, pool_size=40)
metadata = MetaData()


def _table(name: str, keys: list[str], *values: Column[Any]) -> Table:
    return Table(name, metadata, *(Column(key, Text, primary_key=True) for key in keys), *values)


events = _table("events", ["id"], Column("details", JSON))
sessions = _table("sessions", ["id"], Column("csrf", Text))
saves = _table("saves", ["session", "event_id"])
receipts = _table("receipts", ["session", "key"], Column("result", JSON))

app = FastAPI()
webmcp = FastAPIWebMCP(app)


@event.listens_for(engine, "connect")
def set_up(connection: Any, _: object) -> None:
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")


class Choice(BaseModel):
    event_id: str


class Body(BaseModel):
    input: Choice


def current_session(request: Request) -> str:
    id = request.cookies.get("session", "")
    with engine.connect() as db:
        csrf = db.scalar(select(sessions.c.csrf).filter_by(id=id))
    if csrf is None or request.headers.get("x-csrf-token") != csrf:
        raise HTTPException(403)
    return id


Session = Annotated[str, Depends(current_session)]


@app.get("/healthz")
def health() -> str:
    return "ok"


@app.get("/session")
def start_session(response: Response) -> str:
    id, csrf = secrets.token_hex(16), secrets.token_hex(16)
    with engine.begin() as db:
        db.execute(insert(sessions).values(id=id, csrf=csrf))
    response.set_cookie("session", id)
    return csrf


@app.post("/tools/get_event_details", operation_id="get_event_details")
@webmcp_tool(read_only=True)
def get_event_details(body: Body, session: Session) -> dict[str, Any]:
    id = body.input.event_id
    with engine.connect() as db:
        details = db.execute(select(events.c.details).filter_by(id=id)).scalar_one()
        saved = db.scalar(select(saves).filter_by(session=session, event_id=id)) is not None
    return {"result": {"ok": True, "code": "SUCCESS", "data": details | {"saved": saved}}}


@app.post("/tools/save_event", operation_id="save_event")
@webmcp_tool(description="Save an event.")
def save_event(body: Body, session: Session, request: Request) -> dict[str, Any]:
    id, key = body.input.event_id, request.headers["idempotency-key"]
    with engine.begin() as db:
        result = db.scalar(select(receipts.c.result).filter_by(session=session, key=key))
        if result is None:
            save = insert(saves).values(session=session, event_id=id).on_conflict_do_nothing()
            data = {"eventId": id, "alreadySaved": db.execute(save).rowcount == 0}
            result = {"ok": True, "code": "SUCCESS", "data": data}
            db.execute(insert(receipts).values(session=session, key=key, result=result))
    return {"result": result}


webmcp.mount(page="/agent")
metadata.create_all(engine)
with engine.begin() as db:
    listed = json.loads(Path(events_file).read_bytes())
    db.execute(insert(events), [{"id": each["id"], "details": each} for each in listed])
uvicorn.run(app, port=int(port), access_log=False, log_level="warning")
