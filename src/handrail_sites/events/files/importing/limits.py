"""How much one file may ask of the server. docs/files.md states each of these."""

from handrail_sites.events.files.importing.problems import N_, Unreadable, refusal

MEGABYTE = 1024 * 1024
MAX_BYTES = 50 * MEGABYTE
MAX_ROWS = 200_000
MAX_LINES = 1_048_576  # a full spreadsheet, empty rows included
MAX_UNPACKED_BYTES = 300 * MEGABYTE
MAX_CELLS = 5_000_000
MAX_OCCURRENCES = 1_000
YEARS = range(1971, 2200)


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise too_many_rows()


def too_many_rows() -> Exception:
    return refusal(
        N_("The file has more than the limit of %(limit)s rows. Split it into smaller files."),
        limit=f"{MAX_ROWS:,}",
    )


def check_year(year: int, field: str = "") -> None:
    if year not in YEARS:
        raise Unreadable(
            N_("The year %(year)s is not between %(first)s and %(last)s."),
            field=field,
            year=year,
            first=YEARS[0],
            last=YEARS[-1],
        )
