"""The person's activity: what was done, when, with what outcome, and through what."""

import time
from collections.abc import Callable
from functools import lru_cache, partial
from html import escape

from handrail.core.call import Call
from handrail.core.ports import Entry
from handrail.core.site import Site

LENGTH = 12


def timeline_html(call: Call) -> str:
    stored = call._open_ledger().entries(call.person, LENGTH)
    items = [entry_html(call, entry, audited=False) for entry in reversed(call._reads)]
    items += [entry_html(call, entry, audited=True) for entry in stored]
    empty = escape(call.say("Nothing yet. What you or your agent do here will be listed."))
    return (
        f'<ol class="handrail-timeline" data-handrail-activity="{LENGTH}">{"".join(items)}</ol>'
        f'<p class="handrail-timeline-empty">{empty}</p>'
    )


def entry_html(call: Call, entry: Entry, *, audited: bool) -> str:
    at, _, action, step, via, code, reason, _, title, _, assurance = entry
    what = Entry(0, "", action, step, via, code, reason, "", title, "", assurance)
    words = _words(call._pipeline.site, call.language, what)
    tab = "" if audited else " data-tab"
    return f'<li data-at="{at:.4f}"{tab} {words} · {_time(int(at))}</small></li>'


@lru_cache(maxsize=1024)
def _words(site: Site, language: str, entry: Entry) -> str:
    say = partial(site.translations.translate, language)
    action = site.actions.get(entry.action)
    label = say(action.label) if action else entry.action
    tone, outcome = _outcome(say, entry)
    via = say("through a tool") if entry.via == "tool" else say("on the page")
    title = f' <span class="handrail-title">{escape(entry.title)}</span>' if entry.title else ""
    reason = f" <code>{escape(entry.reason)}</code>" if tone == "refused" else ""
    return (
        f'data-name="{escape(entry.action)}" data-via="{entry.via}" data-tone="{tone}">'
        f'<b>{escape(label)}</b>{title} <span class="handrail-outcome">{escape(outcome)}{reason}'
        f"</span> <small>{escape(via)}"
    )


@lru_cache(maxsize=64)
def _time(second: int) -> str:
    moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))
    return f'<time datetime="{moment}">{moment[:10]} {moment[11:16]} UTC</time>'


def _outcome(say: Callable[[str], str], entry: Entry) -> tuple[str, str]:
    if entry.code == "CONFIRMATION_REQUIRED":
        return "waiting", say("Prepared for your decision")
    if entry.reason == "CALL_CANCELLED":
        return "declined", say("Withdrawn by the agent")
    if entry.code == "ABORTED":
        return "declined", say("Declined")
    if entry.code != "SUCCESS":
        return "refused", say("Refused")
    if entry.step == "prepare":
        return "done", say("Already done")
    if entry.assurance == "passkey":
        return "done", say("Approved with a passkey")
    return "done", say("Confirmed") if entry.step == "commit" else say("Done")
