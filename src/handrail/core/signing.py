"""Keyed digests, and values that can travel through a browser without being altered."""

import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode


class Signer:
    """A purpose keeps one kind of signature from standing in for another."""

    def __init__(self, secret: str) -> None:
        self._keyed = hmac.new(secret.encode(), digestmod="sha256")

    def digest(self, purpose: str, text: str) -> str:
        mac = self._keyed.copy()
        mac.update(f"{purpose}\0{text}".encode(errors="replace"))
        return mac.hexdigest()[:32]

    def sign(self, purpose: str, text: str) -> str:
        payload = urlsafe_b64encode(text.encode()).decode().rstrip("=")
        return f"{payload}.{self.digest(purpose, payload)}"

    def unsign(self, purpose: str, signed: str) -> str | None:
        """The text that was signed, or None for anything else."""
        payload, _, digest = signed.partition(".")
        if not same_secret(digest, self.digest(purpose, payload)):
            return None
        return urlsafe_b64decode(payload + "==").decode()


def same_secret(given: str, expected: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, expected)
