"""Test a site's tools and forms without a browser."""

from handrail.testing.assertions import (
    assert_catalog_is_approved,
    assert_prepare_changes_nothing,
    assert_repeat_is_harmless,
)
from handrail.testing.assistant import Assistant
from handrail.testing.client import Client

__all__ = [
    "Assistant",
    "Client",
    "assert_catalog_is_approved",
    "assert_prepare_changes_nothing",
    "assert_repeat_is_harmless",
]
