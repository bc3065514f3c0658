"""A notes service whose users can delete their account."""
