"""How long an effect is tried for, and how often."""

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

# In seconds.
_FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 300.0


class EffectLimits(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="HANDRAIL_", env_ignore_empty=True, frozen=True)

    # Providers forget an idempotency key after a day, and would then charge again.
    effect_ttl: float = Field(82_800, gt=0, allow_inf_nan=False)
    effect_lease: float = Field(30, gt=0, le=86_400)


def limits_in(settings: object) -> EffectLimits:
    return settings if isinstance(settings, EffectLimits) else EffectLimits()


def pause_after(tries: int) -> float:
    return min(_FIRST_PAUSE * 2.0 ** min(tries - 1, 32), _LONGEST_PAUSE)
