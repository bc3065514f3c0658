"""The addresses of the back office, and who may open each."""

from starlette.routing import Route

from handrail.hosts.starlette import Host
from handrail_sites.events.files.importing import MAX_BYTES
from handrail_sites.events.organiser import pages, site_details
from handrail_sites.events.organiser.access import for_organisers, for_the_door
from handrail_sites.events.organiser.announcing import covers, form_pages, previewing, question_page
from handrail_sites.events.organiser.importing import attendee_uploads, import_pages, uploading
from handrail_sites.events.organiser.mailing import message_pages, unsent_mail
from handrail_sites.events.organiser.people import attendee_files, correcting, door, removing, team
from handrail_sites.events.settings import EventsSettings

_EVENT = "/organiser/events/{event_id}"

# Each can be posted to as well, for its preview.
_EVENT_FORMS = {"/organiser/new": form_pages.new_page, f"{_EVENT}/edit": form_pages.edit_page}

_FOR_ORGANISERS = {
    "/organiser": pages.events_page,
    "/organiser/site": site_details.site_page,
    "/organiser/team": team.team_page,
    "/organiser/mail": unsent_mail.mail_page,
    "/organiser/import": import_pages.upload_page,
    "/organiser/import/{upload_id}": import_pages.preview_page,
    "/organiser/registrations/{registration_id}": correcting.attendee_page,
    _EVENT: pages.event_page,
    f"{_EVENT}/cover": covers.cover_page,
    f"{_EVENT}/questions": question_page.questions_page,
    f"{_EVENT}/volunteers": team.volunteers_page,
    f"{_EVENT}/messages": message_pages.messages_page,
    f"{_EVENT}/messages/{{message_id}}": message_pages.message_page,
    f"{_EVENT}/attendees.csv": attendee_files.attendees_file,
    f"{_EVENT}/attendees/cancel": removing.selecting_page,
    f"{_EVENT}/attendees/import": attendee_uploads.upload_page,
    f"{_EVENT}/attendees/import/{{upload_id}}": attendee_uploads.preview_page,
}

# For volunteers too. Each page keeps them to their own events.
_FOR_THE_DOOR = {
    "/door": door.doors_page,
    "/organiser/tickets/{code}": door.ticket_page,
    f"{_EVENT}/attendees": door.attendees_page,
    f"{_EVENT}/attendees/add": door.walk_in_page,
}


def routes(host: Host, settings: EventsSettings) -> list[Route]:
    forms = [
        host.page(path, for_organisers(page), slow=True) for path, page in _EVENT_FORMS.items()
    ]
    return [
        *forms,
        *(previewing.route(form, settings) for form in forms),
        *(host.page(at, for_organisers(page), slow=True) for at, page in _FOR_ORGANISERS.items()),
        *(host.page(at, for_the_door(page), slow=True) for at, page in _FOR_THE_DOOR.items()),
        host.upload("/organiser/import", uploading.upload_events, max_bytes=MAX_BYTES),
    ]
