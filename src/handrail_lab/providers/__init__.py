"""Models' providers, for the agent and the judge."""
