"""Adapters for web frameworks: a request goes in and a response comes out."""
