"""What a mail server's refusal means, and how much of it may be kept."""

import re
from collections.abc import Iterable

_LONGEST = 500  # characters of a reason
_PIECE = 8  # characters that give a secret away

_ADDRESS = re.compile(r"\S+@\S+")
_STATUS = re.compile(r"(?<![\d.])[45]\.(\d{1,3}\.\d{1,3})(?!\.?\d)")

# RFC 3463: no such mailbox or domain, bad syntax, ambiguous, moved, disabled. Then a domain that
# takes no mail (RFC 7505), and an address that must be ASCII (RFC 6531). A full mailbox, X.2.2,
# is not among them: it can be emptied.
_BAD_RECIPIENT = {"1.1", "1.2", "1.3", "1.4", "1.6", "2.1", "1.10", "6.7"}
_VAGUE = {"0.0", "1.0", "2.0", "5.0"}

# These outweigh any status.
_OUR_ADDRESS = re.compile(r"sender|from address|mail from")
_PASSING = re.compile(r"quota|limit|exceed|too many|maximum|\bfull\b|\brate\b|later|temporar")

# For the servers that give a vague status, or none.
_NO_SUCH_USER = re.compile(
    r"(no such|unknown|invalid) (user|mailbox|recipient)|(user|mailbox|recipient) unknown"
)
_ABOUT_AN_ADDRESS = re.compile(r"user|mailbox|recipient|address|unknown|no such|exist|not found")
_ANOTHER_CAUSE = re.compile(
    r"relay|rcpthosts|permission|credit"
    r"|auth|log ?in|sign.?in|tls|helo|ehlo|verif|suspend|\bip\b|client|\bspf\b|dkim|dmarc"
    r"|policy|spam|block|listed|blacklist|banned|reputation|denied|prohibit|not (allowed|permitted)"
)


def refuses_recipient(code: int, text: str, *, to_rcpt: bool) -> bool:
    """Whether the address itself is at fault. In doubt it is not, since trying again loses nothing.

    The stage alone does not tell: servers put off their refusals of a sender, a relay or a quota
    until RCPT, and some judge the recipient only after the message.
    """
    words = _ADDRESS.sub("", text).lower()
    if not 500 <= code < 600 or _OUR_ADDRESS.search(words) or _PASSING.search(words):
        return False
    status = _STATUS.search(words)
    if status and status[1] not in _VAGUE:
        return status[1] in _BAD_RECIPIENT
    if _NO_SUCH_USER.search(words):
        return True
    if not to_rcpt or code not in (501, 550, 551, 553, 556) or _ANOTHER_CAUSE.search(words):
        return False
    return bool(_ABOUT_AN_ADDRESS.search(words))


def fit_to_keep(reason: str, secrets: Iterable[str]) -> str:
    """One printable line, without the secrets: a filter may quote a link, or a part of one."""
    pieces = {
        secret[start : start + _PIECE]
        for secret in filter(None, secrets)
        for start in range(max(len(secret) - _PIECE, 0) + 1)
    }
    words = ["…" if any(piece in word for piece in pieces) else word for word in reason.split()]
    return "".join(filter(str.isprintable, " ".join(words)))[:_LONGEST]
