"""Search folds text as the other sites do."""

from handrail.sites.text import fold

__all__ = ["fold"]
