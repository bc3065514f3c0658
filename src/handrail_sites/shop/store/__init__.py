"""The shop's queries. Each runs in its caller's transaction."""
