from datetime import date

from pydantic import Field

from bookings import logic
from handrail import Call, Input, Site, Summary

site = Site(catalog=["find_tables", "prepare_booking"])


class Evening(Input):
    day: date = Field(description="The day of the dinner, as YYYY-MM-DD.")
    party: int = Field(ge=1, le=6, description="How many people will come.")


@site.read(anonymous=True)
def find_tables(call: Call, evening: Evening) -> dict[str, object]:
    """List the tables that are free for dinner on a day and seat the party."""
    return {"tables": list(logic.free_tables(evening.day, evening.party).values("name", "seats"))}


@site.consequential(allow=lambda call: call.user.has_perm("bookings.add_booking"), done="Booked.")
def prepare_booking(call: Call, evening: Evening) -> Summary:
    """Open a summary of a table booking. Nothing is booked until the person confirms it."""
    return Summary("Book this table?", logic.terms(evening.day, evening.party), confirm="Book")


@prepare_booking.commit
def book(call: Call, evening: Evening) -> dict[str, int]:
    return {"bookingId": logic.book(call.user, evening.day, evening.party).pk}
