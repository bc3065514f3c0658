"""Whether a text holds what a person typed, in Chinese and English."""

from handrail_sites.text.folding import fold
from handrail_sites.text.glossary import Glossary
from handrail_sites.text.matching import matches
from handrail_sites.text.nearest import Nearest, nearest

__all__ = ["Glossary", "Nearest", "fold", "matches", "nearest"]
