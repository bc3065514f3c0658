"""Whether a text holds what a person typed, in Chinese and English."""

from handrail.sites.text.folding import fold
from handrail.sites.text.matching import matches

__all__ = ["fold", "matches"]
