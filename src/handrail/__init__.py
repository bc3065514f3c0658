"""Give browser agents real abilities on your site, safely."""

from handrail.core.actions import Action, Offer, Update
from handrail.core.call import Call
from handrail.core.enrolment import Passkeys
from handrail.core.errors import SetupError
from handrail.core.marks import Clearable, Target
from handrail.core.models import Consent, Input, Output, Shown, Summary
from handrail.core.remote import Remote
from handrail.core.results import Refusal
from handrail.core.settings import Settings
from handrail.core.site import Site
from handrail.web.uploads import uploaded_file
from handrail.web.widgets import Widgets

__all__ = [
    "Action",
    "Call",
    "Clearable",
    "Consent",
    "Input",
    "Offer",
    "Output",
    "Passkeys",
    "Refusal",
    "Remote",
    "Settings",
    "SetupError",
    "Shown",
    "Site",
    "Summary",
    "Target",
    "Update",
    "Widgets",
    "uploaded_file",
]
