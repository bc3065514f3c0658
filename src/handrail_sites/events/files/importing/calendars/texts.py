"""What an entry states in words: its title, description, place and topics."""

from typing import Any

from handrail_sites.events.files.exporting.calendar import UID_SUFFIX
from handrail_sites.events.files.importing import markup, places, values
from handrail_sites.events.files.importing.calendars.components import Component
from handrail_sites.events.files.importing.problems import FileReading, Unreadable
from handrail_sites.events.vocabulary import location_name

TEXTS = {
    "title": "SUMMARY",
    "summary": "DESCRIPTION",
    "venue": "LOCATION",
    "timezone": "X-HANDRAIL-TIMEZONE",
    "location": "X-HANDRAIL-LOCATION",
    "status": "X-HANDRAIL-STATUS",
}


def read_texts(
    component: Component, reading: FileReading
) -> tuple[dict[str, Any], list[Unreadable]]:
    """What is stated, and a fault for each bad property."""
    texts = {field: component.text(name) for field, name in TEXTS.items()}
    texts["summary"] = texts["summary"] or component.text("X-ALT-DESC")
    texts["venue"] = texts["venue"].removesuffix(component.text("X-HANDRAIL-AFTER-VENUE"))
    # An entry may have several such lines, each a list.
    texts["topics"] = ",".join(each.value for each in component.all("CATEGORIES"))
    exported = component.text("UID").endswith(UID_SUFFIX)  # so its text is already plain
    stated: dict[str, Any] = {}
    faults = []
    for field, text in texts.items():
        try:
            if field == "summary" and not exported and markup.is_html(text):
                reading.remark(markup.WAS_HTML, component.line, texts["title"])
                text = markup.plain_text(text)
            stated |= values.read(field, text) if text else {}
        except Unreadable as fault:
            fault.field = TEXTS.get(field, "CATEGORIES")
            faults.append(fault)
    city = stated.get("location")
    if city and stated.get("venue") == location_name(city, "en"):
        del stated["venue"]  # an older export's stand-in for a missing venue
    address_city = None if exported else places.city_in(stated.get("venue", ""))
    if address_city:
        stated.setdefault("location", address_city)
    return stated, faults
