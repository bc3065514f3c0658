"""Mail: queued with the change that causes it, then written and sent in the background."""
