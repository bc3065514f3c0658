"""What the cells of one record state about its event."""

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from handrail_sites.events import descriptions
from handrail_sites.events.event import MAX_VENUE, SummaryFormat
from handrail_sites.events.files.importing import markup, places, values
from handrail_sites.events.files.importing.asked import read_questions
from handrail_sites.events.files.importing.costs import read_cost
from handrail_sites.events.files.importing.problems import N_, FileReading, Unreadable
from handrail_sites.events.files.importing.row import DayOrder
from handrail_sites.events.files.importing.tables.durations import read_length
from handrail_sites.events.files.importing.tables.flags import FLAGS, read_flag
from handrail_sites.events.files.importing.tables.header import START_FIELDS, TIME_FIELDS
from handrail_sites.events.files.importing.tables.moments import read_when
from handrail_sites.events.files.importing.tables.ranges import read_range
from handrail_sites.events.files.importing.tables.spans import Part, times_of
from handrail_sites.events.files.importing.tables.table import Record
from handrail_sites.events.files.importing.text import check_is_no_error, clean_text

Orders = Mapping[str, DayOrder | None]

_CLEARED = {
    "summary": "",
    "venue": "",
    "location": None,
    "city": None,
    "level": None,
    "capacity": None,
    "topics": (),
    "deadline": None,
    "opens_at": None,
    "attendee_info": "",
    "slug": None,
    "map_url": "",
    "host": "",
    "contact": "",
    "per_person": None,
    "questions": (),
}
_TEXT_FIELDS = ("summary", "fee", "topics", "id", "attendee_info", "host", "contact")
_PLACE_FIELDS = ("location", "city", "venue", "address")
_EXPORTED = {"id", "timezone", "all_day", "location", "venue", "price", "fee", "status", "deadline"}
_NOTHING = {"-", "--", "---", "–", "—", "－", "n/a"}
_UNDECIDED = {"?", "tba", "tbc", "tbd", "待定", "未定", "待公布", "另行通知"}
_MAY_BE_UNDECIDED = {*TIME_FIELDS, "capacity", "level", "duration", "city", "map_url"}
# Only a text that has this is worth parsing for its links.
_ODD_SCHEME = re.compile(r"(?:\]\(|\]:|<)\s*(?!https?:|mailto:|tel:)[a-z][\w+.-]*:", re.IGNORECASE)

_AS_EMPTY = N_('Cells such as "-" and "TBD" were taken as empty. Rows: %(rows)s')
_AS_VENUE = N_("A location that is no known city was kept as the venue. Rows: %(rows)s")
_AS_CITY = N_("A location beside a venue was taken as its city. Rows: %(rows)s")
_NO_LENGTH = N_('A duration that is not like "90 min" or "2 hours" was ignored. Rows: %(rows)s')
_NO_LINK = N_("Links that are not http, https, mailto or tel are shown as text. Rows: %(rows)s")
_NO_ANSWER = N_("A cell that should say yes or no was ignored. Rows: %(rows)s")
_NO_STATUS = N_("A status that neither publishes nor cancels was ignored. Rows: %(rows)s")


class Cells:
    """`stated` is by the fields of `Event`. What is wrong is added to the record's faults."""

    def __init__(self, record: Record, orders: Orders, reading: FileReading) -> None:
        self.stated: dict[str, Any] = {}
        self._record = record
        self._orders = orders
        self._reading = reading
        self._exported = record.columns.keys() >= _EXPORTED  # so its text means what it says
        # An export that names no kind is from a release whose descriptions were all plain.
        is_old = self._exported and "summary_format" not in record.columns
        self.assumed_format: SummaryFormat = "plain" if is_old else "markdown"
        self._times: list[Part] = []
        self._length: timedelta | None = None
        self._costs: dict[str, str] = {}
        self._venue: list[str] = []
        self._flags: dict[str, str] = {}
        self._private = False
        for field, text in record.cells.items():
            try:
                self._read(field, text)
            except Unreadable as fault:
                fault.field = field
                record.faults.append(fault)
        failed = {fault.field for fault in record.faults}
        for fields, settle in (
            (("price", "fee"), self._settle_cost),
            (START_FIELDS, self._settle_times),
            (_PLACE_FIELDS, self._settle_place),
        ):
            try:
                if failed.isdisjoint(fields):
                    settle()
            except Unreadable as fault:
                record.faults.append(fault)
        self.stated |= self._flags
        self._settle_links()
        if self._private:
            self.stated["status"] = "draft"
            self._remark(values.KEPT_PRIVATE)

    def _read(self, field: str, text: str) -> None:
        if not text:
            if field in _CLEARED:
                self.stated["location" if field == "city" else field] = _CLEARED[field]
            elif field == "fee":
                self._costs[field] = text
            return
        check_is_no_error(text)
        if self._is_placeholder(field, text.lower()):
            self._remark(_AS_EMPTY)
        elif field in START_FIELDS:
            first, last = read_range(text, self._orders[field])
            self._times += [(field, first), ("ends_at", last)] if last else [(field, first)]
        elif field in TIME_FIELDS:
            self._times.append((field, read_when(text, self._orders[field])))
        elif field == "duration":
            self._length = read_length(text, self._record.columns[field])
            if not self._length:
                self._remark(_NO_LENGTH)
        elif field in ("price", "fee"):
            self._costs[field] = text
        elif field in _PLACE_FIELDS:
            self._read_place(field, clean_text(text, limit=MAX_VENUE, between_lines=", "))
        elif field in ("private", "visibility"):
            self._private |= values.read(field, text)[field]
        elif field in FLAGS:
            self._read_flag(field, text)
        elif field == "questions":
            self.stated[field] = read_questions(text)
        elif field == "summary" and self._is_html(text):
            self.stated |= values.read(field, markup.plain_text(text))
            self.assumed_format = "plain"
            self._remark(markup.WAS_HTML)
        else:
            self.stated |= values.read(field, text)
            if field == "status" and field not in self.stated:
                self._remark(_NO_STATUS)

    def _is_placeholder(self, field: str, text: str) -> bool:
        if text in _UNDECIDED:
            return field in _MAY_BE_UNDECIDED
        is_text = field in _TEXT_FIELDS or field in _PLACE_FIELDS
        return text in _NOTHING and field != "title" and not (is_text and self._exported)

    def _is_html(self, text: str) -> bool:
        said_to_be_markdown = self._record.cells.get("summary_format", "").lower() == "markdown"
        return not (self._exported or said_to_be_markdown) and markup.is_html(text)

    def _read_flag(self, field: str, text: str) -> None:
        stated = read_flag(field, text)
        if stated is None:
            self._remark(_NO_ANSWER)
        elif stated.get("status") == "draft":
            self._private = True
        elif "status" in stated or self._record.cells.keys().isdisjoint(("price", "fee")):
            self._flags |= stated

    def _read_place(self, field: str, text: str) -> None:
        if field in ("location", "city") and self._is_city(field, text):
            self.stated |= values.read("location", text)
        elif text and text not in self._venue:
            self._venue.append(text)

    def _is_city(self, field: str, text: str) -> bool:
        if field == "city":
            return not places.is_link_or_house(text)
        if "city" in self._record.cells:
            return False
        if places.is_city(text):
            return True
        is_city = (
            "venue" in self._record.columns
            and places.may_be_city(text, exported=self._exported)
            and not places.city_in(text)
        )
        if not self._exported:
            self._remark(_AS_CITY if is_city else _AS_VENUE)
        return is_city

    def _settle_place(self) -> None:
        if self._venue:
            self.stated |= values.read("venue", ", ".join(self._venue))
            city = places.city_in(self.stated["venue"])
            # An exported event that has no city must come back without one.
            if city and not (self._exported and not self._record.cells.get("location")):
                self.stated.setdefault("location", city)

    def _settle_links(self) -> None:
        text = self.stated.get("summary", "")
        is_markdown = self.stated.get("summary_format", self.assumed_format) == "markdown"
        if is_markdown and _ODD_SCHEME.search(text) and descriptions.unsafe_links(text):
            self._remark(_NO_LINK)

    def _settle_cost(self) -> None:
        self.stated |= read_cost(self._costs.get("price"), self._costs.get("fee"))

    def _settle_times(self) -> None:
        self.stated |= times_of(self._times, self._length, self._remark)

    def _remark(self, template: str) -> None:
        self._reading.remark(template, self._record.number, self._record.cells.get("title", ""))
