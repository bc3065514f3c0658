"""How many of its entries that record no change the audit trail keeps for anonymous visitors.

Anyone can cause a refusal, a preparation, a decline or a repeat, as often as they like and under a
new session each time. So such an entry goes once it is a day old and `RECENT` others have followed
it. Someone with more than `EACH` of them among the latest `WINDOW` keeps only their latest `EACH`.

The entry of a change always stays, and so does that of the preparation that led to it.
"""

from handrail.core.ports import Receipt

RECENT = 100_000
EACH = 100
WINDOW = 5000

# How the person of a visitor begins who is not signed in to a site with accounts of its own.
ANONYMOUS = "anonymous:"


def bookmark(entry_id: int, now: float) -> Receipt:
    """How far the trail has been thinned, so that no clean-up reads all of it again."""
    return Receipt("", "thinned", "bookmark", "", str(entry_id), "", now)
