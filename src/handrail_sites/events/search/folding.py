"""Search folds text as the other sites do."""

from handrail_sites.text import fold

__all__ = ["fold"]
