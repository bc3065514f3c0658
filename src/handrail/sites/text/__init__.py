"""Whether a text holds what a person typed, in Chinese and English."""

from handrail.sites.text.folding import fold
from handrail.sites.text.glossary import Glossary
from handrail.sites.text.matching import matches
from handrail.sites.text.nearest import Nearest, nearest

__all__ = ["Glossary", "Nearest", "fold", "matches", "nearest"]
