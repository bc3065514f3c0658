"""Every address under `/organiser`."""

from starlette.routing import Route

from handrail.hosts.starlette import Host
from handrail_sites.events.files.importing import MAX_BYTES
from handrail_sites.events.organiser import attendees, editing, pages, publishing, uploading
from handrail_sites.events.organiser.access import for_organisers

# Importing them declares their actions, which the templates reach by name.
ACTIONS = (attendees, editing, publishing, uploading)

PAGES = {
    "": pages.events_page,
    "/new": pages.new_page,
    "/import": pages.upload_page,
    "/import/{upload_id}": pages.preview_page,
    "/events/{event_id}": pages.event_page,
    "/events/{event_id}/edit": pages.edit_page,
    "/events/{event_id}/attendees": pages.attendees_page,
    "/events/{event_id}/attendees.csv": pages.attendees_file,
    "/tickets/{code}": pages.ticket_page,
}


def routes(host: Host) -> list[Route]:
    return [
        *(
            host.page(f"/organiser{at}", for_organisers(page), slow=True)
            for at, page in PAGES.items()
        ),
        host.upload("/organiser/import", uploading.upload_events, max_bytes=MAX_BYTES),
    ]
