"""Inspect and evaluate any WebMCP page in real Chromium, from outside the site."""
