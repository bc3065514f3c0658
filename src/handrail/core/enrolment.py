"""Ready-made actions with which a person adds a passkey, or turns passkeys off."""

from collections.abc import Callable

from handrail.core.call import Call
from handrail.core.models import Summary
from handrail.core.site import Site
from handrail.core.turns import Turn


class Passkeys:
    """Declares `add` and `turn_off` on the site. Put each in a form; neither is ever a tool.

    Once a person has a passkey, both need it. `allow` is as for any action. `account_name` is
    what the person's device calls the passkey.
    """

    def __init__(
        self,
        site: Site,
        *,
        allow: Callable[[Call], object] = lambda call: True,
        account_name: Callable[[Call], str] = lambda call: str(call.user or call.person[:8]),
    ) -> None:
        self.add = site.consequential(
            passkey="enrolled",
            tool=False,
            allow=allow,
            label="Add a passkey",
            done="Your passkey is added.",
        )(add_passkey)
        # The commit verifies and keeps the new passkey before it calls this half.
        self.add.enrols = account_name
        self.add.commit(_held)
        self.turn_off = site.consequential(
            passkey="enrolled",
            tool=False,
            allow=allow,
            label="Turn off passkeys",
            done="Passkeys are turned off.",
        )(turn_off_passkeys)
        self.turn_off.commit(_remove_all)

    @staticmethod
    def count(call: Call) -> int:
        """How many passkeys this person has."""
        turn = Turn.of(call)
        return len(turn.ledger.passkeys(turn.visitor.person))

    @staticmethod
    def reset(call: Call, person: str) -> None:
        """Remove someone's passkeys without one, in the site's own recovery of a lost device."""
        Turn.of(call).ledger.remove_passkeys(person)


def add_passkey(call: Call) -> Summary:
    if Passkeys.count(call):
        note = call.say("First approve with a passkey that you have. Then make the new one.")
    else:
        note = call.say(
            "From then on a click is not enough: your device will ask for your fingerprint, face "
            "or PIN. Turning this off will need the passkey too."
        )
    return Summary(call.say("Add a passkey?"), note=note, confirm=call.say("Add passkey"))


def turn_off_passkeys(call: Call) -> Summary | dict[str, int]:
    if not Passkeys.count(call):
        return _held(call)
    return Summary(
        call.say("Turn off passkeys?"),
        note=call.say("This site will forget all your passkeys, and no longer ask for them."),
        confirm=call.say("Turn off"),
    )


def _held(call: Call) -> dict[str, int]:
    return {"passkeys": Passkeys.count(call)}


def _remove_all(call: Call) -> dict[str, int]:
    Passkeys.reset(call, Turn.of(call).visitor.person)
    return _held(call)
