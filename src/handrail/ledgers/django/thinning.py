"""Removing entries that record no change, by the rule in `ledgers.thinning`."""

from django.db.models import Count, Exists, Max, OuterRef, Q

from handrail.core.ports import UNCHANGED
from handrail.ledgers import thinning
from handrail.ledgers.django.models import AuditEntry, StoredIntent
from handrail.ledgers.writing import cutoffs

_NO_CHANGE = (
    Q(step__in=("prepare", "decline"))
    | (Q(step__in=("write", "commit")) & ~Q(code="SUCCESS"))
    | Q(step="write", reason=UNCHANGED)
)


def thin_trail(alias: str, now: float) -> int:
    """Says how many entries it removed. A command runs this, so it may read the whole trail."""
    trail = AuditEntry.objects.using(alias)
    newest = trail.aggregate(id=Max("id"))["id"] or 0
    idle = trail.filter(_NO_CHANGE, person__startswith=thinning.ANONYMOUS)
    _, day_ago = cutoffs(now)
    old = idle.filter(id__lte=newest - thinning.RECENT, at__lt=day_ago)
    removed: int = old.exclude(_prepared_one_that_is("spent")).delete()[0]

    latest = idle.filter(id__gt=newest - thinning.WINDOW).values("person").annotate(n=Count("id"))
    for person in latest.filter(n__gt=thinning.EACH).values_list("person", flat=True):
        theirs = idle.filter(person=person)
        kept = theirs.order_by("-id").values("id")[: thinning.EACH]
        surplus = theirs.exclude(id__in=kept).exclude(_prepared_one_that_is("spent", "open"))
        removed += surplus.delete()[0]
    return removed


def _prepared_one_that_is(*statuses: str) -> Q:
    its = StoredIntent.objects.filter(id=OuterRef("confirmation"), status__in=statuses)
    return Q(Exists(its), step="prepare")
