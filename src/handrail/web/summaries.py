"""A summary's markup, for the dialog and for the page that stands in for it."""

from collections.abc import Collection

from markupsafe import Markup

from handrail.core import intents, refusals
from handrail.core.consents import CONSENT_FIELD, ConsentRequired
from handrail.core.replies import Opened, Reply
from handrail.core.turns import Turn
from handrail.core.wording import Change, Wording
from handrail.web.assets import runtime_url
from handrail.web.manifest import script_json
from handrail.web.messages import Render
from handrail.web.widgets import hidden, session_fields

# The warning must fit a phone's screen. A new value is also in the summary's own lines, uncut.
_LONGEST_VALUE = 60
# Without autocomplete, since a browser would otherwise put back the ticks of an earlier summary.
_BOX = Markup(
    '<label><input type="checkbox" name="{field}" value="{id}" autocomplete="off"{state}> '
    "<span>{label} <small>{need}</small></span></label>"
)


def summary_html(turn: Turn, reply: Reply, opened: Opened, render: Render) -> str:
    wording = intents.wording(opened.intent)
    assert wording is not None, "an intent that was just opened has its wording"
    preparer = intents.preparer(opened.intent)
    if preparer == "remote":
        lead = turn.call.say("An assistant prepared this. Confirm only if you asked for it.")
    elif preparer == "tool":
        lead = turn.call.say("An agent prepared this. Nothing happens unless you confirm.")
    else:
        lead = turn.call.say("Nothing happens unless you confirm.")
    if reply.passkey and "get" in reply.passkey:
        lead += " " + turn.call.say("You will be asked for your passkey.")
    is_refused = isinstance(reply.refusal, ConsentRequired)
    # The boxes are among the fields, so that a site's own template shows them too.
    fields = session_fields(turn) + hidden("intent", opened.token)
    context = {
        "title": wording.title,
        "lead": lead,
        "warning": turn.call.say(reply.result["message"])
        if is_refused
        else _warning(turn, wording),
        "lines": wording.lines,
        "note": wording.note,
        "url": f"{turn.mount.prefix}/confirmations",
        "fields": Markup(fields) + _boxes_html(turn, wording, opened.ticked),
        "confirm": wording.confirm or turn.call.say("Confirm"),
        "decline": wording.decline or turn.call.say("Not now"),
    }
    return render("handrail/summary.html", context)


def summary_data(turn: Turn, opened: Opened) -> dict[str, object]:
    """For an app that draws the summary itself."""
    wording = intents.wording(opened.intent)
    assert wording is not None, "an intent that was just opened has its wording"
    earlier = {change.line: change.old for change in wording.changes}
    lines = []
    for place, (label, value) in enumerate(wording.lines):
        was = {"was": earlier[place]} if place in earlier else {}
        lines.append({"label": label, "value": value, **was})
    return {
        "title": wording.title,
        "lines": lines,
        "note": wording.note,
        "confirm": wording.confirm or turn.call.say("Confirm"),
        "decline": wording.decline or turn.call.say("Not now"),
        "consents": [box._asdict() for box in wording.boxes],
        "intent": opened.token,
    }


def passkey_script(turn: Turn, reply: Reply) -> str:
    """A browser with JavaScript reaches a summary's page too, from a form with `data_plain`."""
    if not reply.passkey:
        return ""
    source = runtime_url(turn.mount.prefix, "passkey-page.js")
    return (
        f'<script type="application/json" id="handrail-passkey">{script_json(reply.passkey)}'
        f'</script><script type="module" src="{source}"></script>'
    )


def _boxes_html(turn: Turn, wording: Wording, ticked: Collection[str]) -> Markup:
    boxes = Markup()
    for id, label, required in wording.boxes:
        need = turn.call.say("(required)") if required else turn.call.say("(optional)")
        state = Markup(' aria-required="true"' if required else "")
        state += " checked" if id in ticked else ""
        boxes += _BOX.format(field=CONSENT_FIELD, id=id, state=state, label=label, need=need)
    return Markup('<div class="handrail-consents">{}</div>').format(boxes) if boxes else Markup()


def _warning(turn: Turn, wording: Wording) -> Markup:
    """The changes are part of it, so that a site's own template shows them too."""
    if not wording.changed:
        return Markup()
    words = turn.call.say(refusals.summary_changed().message)
    sentence = Markup('<span class="handrail-not-done">{}</span>').format(words)
    return Markup(" ").join([sentence, *map(_change_html, wording.changes)])


def _change_html(change: Change) -> Markup:
    label = f"{change.label}: " if change.label else ""
    old, new = _where_they_differ(change.old, change.new)
    template = Markup('<span class="handrail-change">{}<del>{}</del> → <ins>{}</ins></span>')
    return template.format(label, old or "—", new or "—")


def _where_they_differ(old: str, new: str) -> list[str]:
    if max(len(old), len(new)) <= _LONGEST_VALUE:
        return [old, new]
    shared = 0
    while shared < min(len(old), len(new)) and old[shared] == new[shared]:
        shared += 1
    start = max(0, shared - _LONGEST_VALUE // 3)
    end = start + _LONGEST_VALUE
    before = "…" if start else ""
    return [before + text[start:end] + ("…" if text[end:] else "") for text in (old, new)]
