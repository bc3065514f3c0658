"""Actions, the pipeline and confirmations. No web framework or database is imported here."""
