"""Which Chromium the tests drive, and how it starts."""

import os
import shutil

from handrail_lab.chromium import LAUNCH_ARGS
from support.tiers import SOAKING

# A profile lasts for one test, so a renderer that is started ahead for it is never used.
FLAGS = [
    flag + ",SpareRendererForSitePerProcess" if flag.startswith("--disable-features=") else flag
    for flag in LAUNCH_ARGS
]


def prefer_headless_shell():
    """The same engine with no window, which is cheaper. scripts/soak takes the whole browser."""
    shell = shutil.which("chromium-headless-shell")
    if shell and not SOAKING:
        os.environ.setdefault("HANDRAIL_BROWSER", shell)
