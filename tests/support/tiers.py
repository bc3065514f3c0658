"""How large the fault tests are. scripts/soak sets these variables, and scripts/test does not."""

import os

SOAKING = "SOAK_SCALE" in os.environ
SCALE = int(os.environ.get("SOAK_SCALE", "1"))
SEED = int(os.environ.get("SOAK_SEED", "1"))


def sized(small, *, full):
    return full if SOAKING else small
