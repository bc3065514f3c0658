"""Settings, read from `HANDRAIL_*` environment variables unless they are given."""

import re
from urllib.parse import urlsplit

from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

# A token is Base64, but a stand-in for one may use any character that is plain in a header.
_NOT_OF_A_TOKEN = re.compile(r"[^\w+/=.~!#$%&*^|-]", re.ASCII)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="HANDRAIL_", env_ignore_empty=True, frozen=True)

    secret: str | None = Field(default=None, repr=False)
    base_url: str | None = None
    session_ttl: float = Field(default=2_592_000, gt=0, allow_inf_nan=False)
    confirmation_ttl: float = Field(default=600, gt=0, le=86_400)
    wait: float = Field(default=25, ge=0, le=86_400)
    effect_lease: float = Field(default=30, gt=0, le=86_400)
    # Providers forget an idempotency key after a day, and would then charge again.
    effect_ttl: float = Field(default=82_800, gt=0, allow_inf_nan=False)
    rate_limit: bool = True
    remote: bool = True
    origin_trial: str | None = None  # one token or several, kept as the header has them
    # A text too, so that the environment need not hold JSON.
    allowed_origins: tuple[str, ...] | list[str] | str = ()

    @field_validator("base_url")
    @classmethod
    def _an_origin(cls, url: str | None) -> str | None:
        return None if url is None else _origin(url)

    @field_validator("origin_trial", mode="before")
    @classmethod
    def _tokens(cls, given: object) -> object:
        if isinstance(given, list | tuple):
            given = " ".join(map(str, filter(None, given)))
        if not isinstance(given, str):
            return given
        tokens = [token.strip("\"'") for token in given.replace(",", " ").split()]
        stray = _NOT_OF_A_TOKEN.search("".join(tokens))
        if stray:
            raise ValueError(
                f"an origin-trial token cannot hold {stray[0]!r}: give only the tokens, "
                "with commas, spaces or line ends between them"
            )
        return ", ".join(dict.fromkeys(filter(None, tokens))) or None

    @field_validator("allowed_origins")
    @classmethod
    def _origins(cls, urls: tuple[str, ...] | list[str] | str) -> tuple[str, ...]:
        return tuple(
            map(_origin, urls.replace(",", " ").split() if isinstance(urls, str) else urls)
        )


def _origin(url: str) -> str:
    parts = urlsplit(url)
    is_named = parts.scheme in ("http", "https") and parts.hostname and "*" not in url
    if not is_named or parts.path.strip("/"):
        raise ValueError("give an origin with no path, such as https://events.example.org")
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.lower().removesuffix(default_port)}"
