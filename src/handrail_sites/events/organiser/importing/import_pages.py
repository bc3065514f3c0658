"""The pages on which a file is uploaded and previewed."""

from typing import Any
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from handrail.hosts.starlette import upload_form
from handrail_sites.events.browsing.paging import PAGE, paging_of
from handrail_sites.events.organiser import explaining
from handrail_sites.events.organiser.announcing.form import zone_names
from handrail_sites.events.organiser.changes import who_is_told
from handrail_sites.events.organiser.importing import answering, reviewing, uploading
from handrail_sites.events.organiser.importing.previews import Asking
from handrail_sites.events.organiser.importing.saving import ReadyImport
from handrail_sites.events.site import EventsCall, html


def upload_page(call: EventsCall, request: Request) -> Response:
    return html(call, "upload.html", upload_form=upload_form)


def preview_page(call: EventsCall, request: Request) -> Response:
    query = request.query_params
    reading = {name: query[name] for name in uploading.READING_OPTIONS if query.get(name)}
    given = {"answers": answering.gathered(query), "others": query.get("others")}
    answers = {name: text for name, text in given.items() if text}
    options = reading | answers | request.path_params
    preview = call.read(uploading.preview_import, options).page
    context = _of_plan(call, request, preview.plan) if preview.plan else {}
    if preview.undecided:
        context = _of_questions(preview.undecided, answers)
    return html(
        call,
        "import_preview.html",
        preview=preview,
        options=options,
        reading=reading,
        answers=answers,
        unanswered=f"?{urlencode(reading)}",
        reviewing=reviewing,
        most=PAGE,
        zones=zone_names(),
        **context,
    )


def _of_plan(call: EventsCall, request: Request, plan: ReadyImport) -> dict[str, Any]:
    paging = paging_of(request, plan.changed)
    return {
        "actions": uploading,
        "explaining": explaining,
        "who_is_told": who_is_told(call, plan.changes_for_people(call.db)),
        "changes": plan.changes_from(call.db, paging.offset),
        "paging": paging,
    }


def _of_questions(asking: Asking, answers: dict[str, str]) -> dict[str, Any]:
    given = answering.read_answers(answers.get("answers", ""), answers.get("others", ""))
    return {
        "prefix": answering.ROW,
        "key_of_all": asking.key_of_all,
        "outdated": asking.outdated,
        "answered_for_all": given.others_of == asking.key_of_all,
        "answered_singly": given.by_key,
    }
