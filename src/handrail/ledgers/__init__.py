"""Where intents, receipts and the audit trail are kept."""
