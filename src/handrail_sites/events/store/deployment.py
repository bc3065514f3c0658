"""The server's settings that commands need too, though their environment may lack them."""

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events.settings import OFFER_TTL, EventsSettings
from handrail_sites.events.tables import deployment


def record(database: Database, settings: EventsSettings) -> None:
    wanted = {"base_url": settings.base_url or "", "offer_ttl": str(settings.offer_ttl)}
    with database.transaction(writes=False) as db:
        if _stored(db) == wanted:
            return
    with database.transaction() as db:
        for name, value in wanted.items():
            statement = insert(deployment).values(name=name, value=value)
            db.execute(
                statement.on_conflict_do_update(index_elements=["name"], set_={"value": value})
            )


def base_url(db: Connection) -> str | None:
    return _stored(db).get("base_url") or None


def offer_ttl(db: Connection) -> float:
    return float(_stored(db).get("offer_ttl", OFFER_TTL))


def _stored(db: Connection) -> dict[str, str]:
    return {row.name: row.value for row in db.execute(select(deployment))}
