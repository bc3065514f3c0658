"""The restaurant's rules."""

from datetime import date

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from bookings.models import Booking, Table
from handrail import Refusal


def free_tables(day: date, party: int) -> QuerySet[Table]:
    if day < timezone.localdate():
        raise Refusal("CONFLICT", "DAY_PASSED", "That day has passed.")
    taken = Booking.objects.filter(day=day).values("table")
    return Table.objects.filter(seats__gte=party).exclude(pk__in=taken).order_by("seats", "pk")


def best_table(day: date, party: int) -> Table:
    # Locked first, so that what is free is read after any rival has finished.
    list(Table.objects.select_for_update().order_by("pk"))
    if table := free_tables(day, party).first():
        return table
    raise Refusal("CONFLICT", "NO_TABLE", "No table is free for that party on that day.")


def terms(day: date, party: int) -> dict[str, object]:
    table = best_table(day, party)
    when = f"{day:%A} {day.day} {day:%B %Y}, 19:00"
    return {"When": when, "Guests": party, "Table": table.name, "No-show fee": f"€{10 * party}"}


def book(guest: User, day: date, party: int) -> Booking:
    return Booking.objects.create(guest=guest, table=best_table(day, party), day=day, party=party)
