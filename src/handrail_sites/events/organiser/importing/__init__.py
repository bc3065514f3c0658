"""Uploading a file of events or of attendees: previewed first, then confirmed."""
