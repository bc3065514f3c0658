"""Assistants' links, on Django's ORM."""

from handrail.core.ports import Link, LinkEnding
from handrail.ledgers.django.models import StoredLink
from handrail.ledgers.writing import cutoffs


class DjangoLinks:
    def __init__(self, alias: str) -> None:
        self._links = StoredLink.objects.using(alias)
        self._pending = self._links.filter(status="pending")

    def get(self, id: str) -> Link | None:
        row = self._links.filter(id=id).values_list(*Link._fields).first()
        return None if row is None else Link(*row)

    def add(self, link: Link) -> None:
        self._links.create(**link._asdict())

    def settle(self, id: str, status: LinkEnding, now: float, confirmation: str = "") -> bool:
        live = self._pending.filter(id=id, expires_at__gt=now)
        return live.update(status=status, confirmation=confirmation, payload="") == 1

    def count_pending(self, caller: str | None = None) -> int:
        return (self._pending.filter(caller=caller) if caller else self._pending).count()

    def sweep(self, now: float) -> int:
        erased = self._pending.filter(expires_at__lte=now).update(status="expired", payload="")
        ended = self._links.filter(status__in=("used", "cancelled", "expired"))
        removed, _ = ended.filter(expires_at__lt=cutoffs(now)[1]).delete()
        return erased + removed

    def forget(self, person: str) -> None:
        self._pending.filter(person=person).delete()
