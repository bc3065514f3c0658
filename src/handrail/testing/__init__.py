"""Test a site's tools and forms without a browser."""

from handrail.testing.client import Client

__all__ = ["Client"]
