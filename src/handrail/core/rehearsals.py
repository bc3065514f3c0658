"""Running a prepare half, which must leave no trace."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from handrail.core import intents, passkeys
from handrail.core.actions import Action
from handrail.core.models import Input, Summary
from handrail.core.ports import Intent
from handrail.core.replies import Reply, succeeded
from handrail.core.results import Refusal, log
from handrail.core.turns import Turn


class _Rollback(Exception):
    pass


def rehearse(
    turn: Turn, action: Action, given: Input, check: Callable[..., Any] | None = None
) -> object:
    """Run the prepare half, or a check, and undo anything that it wrote."""
    answer = None
    try:
        with suppress(_Rollback), turn.ledger.savepoint():
            answer = turn.invoke(action, check or action.handler, given)
            raise _Rollback
        if isinstance(answer, Summary):
            passkeys.demanded(turn, action)
    except Refusal as refusal:
        return refusal
    return answer


def ask_again(turn: Turn, action: Action, intent: Intent, live: bool) -> Summary | Reply | None:
    """A summary if it can still be done, a success if it has been, and otherwise None."""
    # A link's write has an intent too, and its handler is no prepare half.
    if not intent.payload or action.risk != "consequential":
        return None
    try:
        with turn.ledger.savepoint():
            given = intents.restore(turn, action, intent)
            turn.authorise(action)
            answer = rehearse(turn, action, given)
            if isinstance(answer, Refusal):
                return None
            if isinstance(answer, Summary):
                return answer
            return succeeded(turn, action, given, answer, live=live)
    except Refusal:
        return None
    except Exception:
        # A fault in the site must not keep a person from saying no.
        log.exception("%s failed while its summary was being closed", action.name)
        return None
