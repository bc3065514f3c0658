"""The person's activity: what was done, when, with what outcome, and through what."""

import time
from collections.abc import Callable
from functools import lru_cache, partial
from html import escape

from handrail.core.ports import Entry
from handrail.core.progress import effect_of
from handrail.core.site import Site
from handrail.core.translations import SOURCE_LANGUAGE
from handrail.core.turns import Turn

LENGTH = 12
# The library's reasons that do not read well as they are, and the words for each code.
WHY = {
    "INVALID_FIELD": "A value was not valid",
    "TARGET_NOT_FOUND": "Not found",
    "IDEMPOTENCY_KEY_REUSED": "Sent before with other values",
    "CONFIRMATION_INTENT_INVALID": "The summary was closed already",
    "CONFIRMATION_OPEN": "Another summary was open",
    "CONFIRMATION_EXPIRED": "The summary had expired",
    "SUMMARY_CHANGED": "The details had changed",
    "PASSKEY_REQUIRED": "A passkey was needed",
    "PERMISSION_DENIED": "Not allowed",
    "SIGN_IN_REQUIRED": "Not signed in",
    "AMBIGUOUS_TARGET": "More than one matched",
    "INVALID_INPUT": "A value was not valid",
    "UNAUTHORIZED": "Not signed in",
    "FORBIDDEN": "Not allowed",
    "NOT_FOUND": "Not found",
    "CONFLICT": "Not possible at the time",
    "TEMPORARY_FAILURE": "The site was busy",
}


def timeline_html(turn: Turn) -> str:
    stored = turn.ledger.entries(turn.visitor.person, LENGTH)
    items = [entry_html(turn, entry, audited=False) for entry in reversed(turn.reads)]
    closed = {entry.confirmation for entry in stored if entry.step == "effect"}
    for entry in stored:
        # An effect that succeeded adds nothing to the line of its commit.
        if (entry.step, entry.code) != ("effect", "SUCCESS"):
            is_running = entry.confirmation not in closed and _started_an_effect(turn, entry)
            items.append(entry_html(turn, entry, audited=True, is_running=is_running))
    empty = escape(turn.call.say("Nothing yet. What you or your agent do here will be listed."))
    return (
        f'<ol class="handrail-timeline" data-handrail-activity="{LENGTH}">{"".join(items)}</ol>'
        f'<p class="handrail-timeline-empty">{empty}</p>'
    )


def _started_an_effect(turn: Turn, entry: Entry) -> bool:
    is_commit = (entry.step, entry.code) == ("commit", "SUCCESS")
    return is_commit and effect_of(turn, entry.action, entry.confirmation) is not None


def entry_html(turn: Turn, entry: Entry, *, audited: bool, is_running: bool = False) -> str:
    at, _, action, step, via, code, reason, _, title, _, assurance = entry
    if is_running and code == "SUCCESS":
        step, code = "effect", "IN_PROGRESS"
    what = Entry(0, "", action, step, via, code, reason, "", title, "", assurance)
    words = _words(turn.mount.site, turn.call.language, what)
    tab = "" if audited else " data-tab"
    return f'<li data-at="{at:.4f}"{tab} {words} · {_time(int(at))}</small></li>'


@lru_cache(maxsize=1024)
def _words(site: Site, language: str, entry: Entry) -> str:
    say = partial(site.translations.translate, language)
    action = site.actions.get(entry.action)
    label = say(action.label) if action else entry.action
    tone, outcome = _outcome(say, entry)
    ways = {"tool": say("through a tool"), "remote": say("through an assistant")}
    via = ways.get(entry.via) or say("on the page")
    title = f' <span class="handrail-title">{escape(entry.title)}</span>' if entry.title else ""
    reason = ""
    if tone == "refused":
        why = escape(_why(say, language, entry))
        reason = f' · <span data-reason="{escape(entry.reason)}">{why}</span>'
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
    if entry.code == "IN_PROGRESS":
        return "waiting", say("Under way") if entry.step == "effect" else say("Confirmed before")
    if entry.reason == "OUTCOME_UNKNOWN":
        return "waiting", say("Outcome unknown")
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


def _why(say: Callable[[str], str], language: str, entry: Entry) -> str:
    """A site's own reason is read as words: EVENT_FULL is "Event full", which it may translate."""
    words = WHY.get(entry.reason) or entry.reason.replace("_", " ").capitalize()
    if language == SOURCE_LANGUAGE or say(words) != words:
        return say(words)
    return say(WHY.get(entry.code, "Not possible at the time"))
