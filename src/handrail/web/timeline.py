"""The person's activity: what was done, when, with what outcome, and through what."""

import time
from html import escape

from handrail.core.call import Call
from handrail.core.ports import Entry

LENGTH = 12


def timeline_html(call: Call) -> str:
    stored = call._open_ledger().entries(call.person, LENGTH)
    items = [entry_html(call, entry, audited=False) for entry in reversed(call._reads)]
    items += [entry_html(call, entry, audited=True) for entry in stored]
    empty = escape(call.say("Nothing yet. What you or your agent do here will be listed."))
    return (
        f'<ol class="handrail-timeline" data-activity="{LENGTH}">{"".join(items)}</ol>'
        f'<p class="handrail-timeline-empty">{empty}</p>'
    )


def entry_html(call: Call, entry: Entry, *, audited: bool) -> str:
    action = call._pipeline.site.actions.get(entry.action)
    label = call.say(action.label) if action else entry.action
    tone, outcome = _outcome(call, entry)
    via = call.say("through a tool") if entry.via == "tool" else call.say("on the page")
    moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(entry.at))
    title = f' <span class="handrail-title">{escape(entry.title)}</span>' if entry.title else ""
    reason = f" <code>{escape(entry.reason)}</code>" if tone == "refused" else ""
    return (
        f'<li data-at="{entry.at:.4f}" data-name="{escape(entry.action)}" data-via="{entry.via}"'
        f' data-tone="{tone}"{"" if audited else " data-tab"}><b>{escape(label)}</b>{title}'
        f' <span class="handrail-outcome">{escape(outcome)}{reason}</span>'
        f' <small>{escape(via)} · <time datetime="{moment}">'
        f"{moment[:10]} {moment[11:16]} UTC</time></small></li>"
    )


def _outcome(call: Call, entry: Entry) -> tuple[str, str]:
    if entry.code == "CONFIRMATION_REQUIRED":
        return "waiting", call.say("Prepared for your decision")
    if entry.reason == "CALL_CANCELLED":
        return "declined", call.say("Withdrawn by the agent")
    if entry.code == "ABORTED":
        return "declined", call.say("Declined")
    if entry.code != "SUCCESS":
        return "refused", call.say("Refused")
    if entry.step == "prepare":
        return "done", call.say("Already done")
    if entry.assurance == "passkey":
        return "done", call.say("Approved with a passkey")
    return "done", call.say("Confirmed") if entry.step == "commit" else call.say("Done")
