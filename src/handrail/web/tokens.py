"""CSRF tokens that are still recognised after their session, so that a page left open is told
what became of it, and is not taken for a forgery. Being recognised never lets a request through.
"""

from handrail.core.signing import Signer, same_secret


def seal(signer: Signer, token: str, browser: str = "") -> str:
    """`browser`, where a host has one, is an ID that outlasts signing in and out."""
    return f"{token}-{signer.digest('token', f'{browser} {token}')[:16]}"


def is_sealed(signer: Signer, given: str, browser: str = "") -> bool:
    """Whether this site once issued the token to that browser."""
    return given.isascii() and same_secret(given, seal(signer, given.partition("-")[0], browser))


def is_current(given: str, expected: str) -> bool:
    # A page of the first release that is still open has its token without the seal.
    return same_secret(given, expected) or same_secret(given, expected.partition("-")[0])
