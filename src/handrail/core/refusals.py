"""The refusals that the library itself gives, worded once."""

from handrail.core.results import Refusal

_RELOAD = "Ask the person to reload the page."
_PREPARE_AGAIN = "Ask the person whether they still want it before preparing it again."


def malformed_json() -> Refusal:
    return Refusal(
        "INVALID_INPUT",
        "MALFORMED_JSON",
        'The request is not a JSON object of the form {"input": {}}.',
        "Send the input as one JSON object.",
    )


def too_large() -> Refusal:
    return Refusal(
        "INVALID_INPUT",
        "TOO_LARGE",
        "The request is larger than 64 KB or nested deeper than 32 levels.",
        "Send only the fields in the schema, with shorter values.",
    )


def texts_too_long() -> Refusal:
    return Refusal(
        "INVALID_INPUT",
        "TOO_LARGE",
        "The request is too large. Shorten its longest text.",
        "Keep each field within the schema's maxLength.",
    )


def session_expired() -> Refusal:
    return Refusal(
        "UNAUTHORIZED",
        "SESSION_EXPIRED",
        "The session has expired, so this request changed nothing. "
        "Reload the page to start a new one.",
        "Stop, do not retry, and tell the person that their session has expired.",
    )


def signed_out() -> Refusal:
    return Refusal(
        "UNAUTHORIZED",
        "SESSION_EXPIRED",
        "You were signed out after this page was opened, so this request changed nothing. "
        "Reload the page and sign in again.",
        "Stop, do not retry, and tell the person that they are signed out.",
    )


def session_replaced() -> Refusal:
    return Refusal(
        "UNAUTHORIZED",
        "SESSION_EXPIRED",
        "You signed out or signed in from another tab, or this page's session expired, so this "
        "request changed nothing. Reload the page to go on.",
        "Stop, do not retry, and ask the person to reload the page and check who is signed in.",
    )


def sign_in_required() -> Refusal:
    return Refusal(
        "UNAUTHORIZED",
        "SIGN_IN_REQUIRED",
        "Sign in first.",
        "Ask the person to sign in on the page.",
    )


def csrf_invalid() -> Refusal:
    return Refusal(
        "FORBIDDEN",
        "CSRF_INVALID",
        "The request did not come from this site's current page. Reload it and try again.",
        _RELOAD,
    )


def binding_invalid() -> Refusal:
    return Refusal(
        "FORBIDDEN",
        "BINDING_INVALID",
        "No page of this site offered that address. Reload the page and try again.",
        _RELOAD,
    )


def permission_denied() -> Refusal:
    return Refusal("FORBIDDEN", "PERMISSION_DENIED", "This account may not do that.")


def not_found() -> Refusal:
    return Refusal(
        "NOT_FOUND", "TARGET_NOT_FOUND", "That was not found.", "Check the input; do not guess."
    )


def no_such_action() -> Refusal:
    return Refusal(
        "NOT_FOUND",
        "ACTION_NOT_FOUND",
        "This site has no such action.",
        "Use only the tools that the page offers.",
    )


def key_reused() -> Refusal:
    return Refusal(
        "CONFLICT",
        "IDEMPOTENCY_KEY_REUSED",
        "This idempotency key was already used with other input.",
        "Use a new key for a new request.",
    )


def rate_limited() -> Refusal:
    return Refusal(
        "TEMPORARY_FAILURE",
        "RATE_LIMITED",
        "Too many requests. Wait a few seconds and try again.",
        "Wait ten seconds, then make the same call again, at most twice.",
    )


def store_unavailable() -> Refusal:
    return Refusal(
        "TEMPORARY_FAILURE",
        "STORE_UNAVAILABLE",
        "The site's database is not answering. Try again in a moment.",
        "Make the same call again, at most twice, then tell the person.",
    )


def intent_invalid() -> Refusal:
    return Refusal(
        "FORBIDDEN",
        "CONFIRMATION_INTENT_INVALID",
        "This confirmation was already used or is not valid. Nothing more was changed.",
        "Ask the person to check on the page what has been done.",
    )


def confirmation_open() -> Refusal:
    return Refusal(
        "CONFLICT",
        "CONFIRMATION_OPEN",
        "Another summary is open in this tab.",
        "Ask the person to confirm or decline the open summary first.",
    )


def confirmation_expired() -> Refusal:
    return Refusal(
        "CONFLICT",
        "CONFIRMATION_EXPIRED",
        "The summary has expired, and nothing was changed.",
        _PREPARE_AGAIN,
        data={"status": "expired"},
    )


def confirmation_overdue() -> Refusal:
    """For a reader without the lock, who cannot see a commit that began in time."""
    return Refusal(
        "CONFLICT",
        "CONFIRMATION_EXPIRED",
        "The summary has expired, and can no longer be confirmed.",
        _PREPARE_AGAIN,
        data={"status": "expired"},
    )


def but_done_before(ending: Refusal) -> Refusal:
    """`ending`, for a summary whose action can be done twice, and was done once meanwhile."""
    return Refusal(
        ending.code,
        ending.reason,
        "This summary is closed, but the same thing was confirmed in another tab meanwhile.",
        "Tell the person that they confirmed it in another tab, and do not prepare it again.",
        data={**(ending.data or {}), "confirmedElsewhere": True},
    )


def summary_changed() -> Refusal:
    return Refusal(
        "CONFLICT",
        "SUMMARY_CHANGED",
        "The details have changed, so nothing was done. Check the new summary.",
        "Ask the person to review the new summary on the page.",
    )


def summary_had_changed() -> Refusal:
    return Refusal(
        "CONFLICT",
        "SUMMARY_CHANGED",
        "The details had changed, so this confirmation did nothing. Start again to see them.",
        "Tell the person that the details changed, and prepare it again if they still want it.",
    )


def withdrawn() -> Refusal:
    return Refusal(
        "ABORTED",
        "CALL_CANCELLED",
        "The agent cancelled its call. Nothing was changed.",
        "Do not prepare it again unless the person asks.",
    )


def declined() -> Refusal:
    return Refusal(
        "ABORTED",
        "DECLINED_BY_USER",
        "Declined. Nothing was changed.",
        "The person said no: stop, and do not prepare it again unless they ask.",
        data={"status": "cancelled"},
    )


def effect_unknown() -> Refusal:
    return Refusal(
        "TEMPORARY_FAILURE",
        "OUTCOME_UNKNOWN",
        "This was confirmed, but the site could not find out whether it went through. "
        "Ask the site's staff before doing it again.",
        "Do not start it again: tell the person to ask the site's staff whether it went through.",
        data={"status": "unknown"},
    )


def effect_refused() -> Refusal:
    """In place of a provider's refusal whose words have been erased."""
    return Refusal("CONFLICT", "EFFECT_REFUSED", "This was confirmed, but did not go through.")


def no_endpoint() -> Refusal:
    return Refusal("NOT_FOUND", "ACTION_NOT_FOUND", "This site serves nothing at this address.")


def no_such_tool() -> Refusal:
    next_action = "Use only the tools that tools/list gives."
    return Refusal("NOT_FOUND", "ACTION_NOT_FOUND", "This site has no such action.", next_action)


def foreign_origin() -> Refusal:
    return Refusal("FORBIDDEN", "CSRF_INVALID", "Pages of that origin may not call this site.")


def assistants_token() -> Refusal:
    return Refusal(
        "FORBIDDEN",
        "ASSISTANT_TOKEN",
        "This token is an assistant's, and works only at the site's MCP endpoint.",
        "Give the person the link. Only they can confirm.",
    )
