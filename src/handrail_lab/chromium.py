"""Where Chromium is, and the flags that turn its native WebMCP on."""

import os
import shutil

from handrail_lab.errors import LabError

_FEATURES_OFF = (
    # Every new window renders the address bar's pop-ups: a third of the cost of a new profile.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    # Chromium heeds only the last --disable-features, so Playwright's own must be named again.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "ThirdPartyStoragePartitioning",
)

LAUNCH_ARGS: list[str] = [
    "--enable-features=WebMCP",
    f"--disable-features={','.join(_FEATURES_OFF)}",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

_CANDIDATES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


def find_chromium() -> str:
    """The executable that HANDRAIL_BROWSER names, or else the system's Chromium or Chrome."""
    if named := os.environ.get("HANDRAIL_BROWSER"):
        if found := shutil.which(named):
            return found
        raise LabError(f"HANDRAIL_BROWSER is '{named}', which is not an executable.")
    for candidate in _CANDIDATES:
        if found := shutil.which(candidate):
            return found
    raise LabError("No Chromium or Chrome found. Install one, or set HANDRAIL_BROWSER to its path.")
