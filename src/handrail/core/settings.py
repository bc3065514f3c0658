"""Settings, read from `HANDRAIL_*` environment variables unless they are given."""

from urllib.parse import urlsplit

from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="HANDRAIL_", env_ignore_empty=True, frozen=True)

    secret: str | None = Field(None, repr=False)
    base_url: str | None = None
    session_ttl: float = Field(2_592_000, gt=0, allow_inf_nan=False)
    confirmation_ttl: float = Field(600, gt=0, le=86_400)
    wait: float = Field(25, ge=0, le=86_400)
    rate_limit: bool = True
    origin_trial: str | None = None

    @field_validator("base_url")
    @classmethod
    def _an_origin(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
            raise ValueError("give an origin with no path, such as https://events.example.org")
        default_port = ":443" if parts.scheme == "https" else ":80"
        return f"{parts.scheme}://{parts.netloc.lower().removesuffix(default_port)}"
