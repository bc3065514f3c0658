"""Test a site's tools and forms without a browser."""

from handrail.testing.assertions import (
    assert_catalog_is_approved,
    assert_prepare_changes_nothing,
    assert_repeat_is_harmless,
)
from handrail.testing.client import Client

__all__ = [
    "Client",
    "assert_catalog_is_approved",
    "assert_prepare_changes_nothing",
    "assert_repeat_is_harmless",
]
