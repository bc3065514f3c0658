"""Django looks here for the app's models."""

from handrail.ledgers.django.models import AuditEntry, StoredIntent, StoredPasskey, StoredReceipt

__all__ = ["AuditEntry", "StoredIntent", "StoredPasskey", "StoredReceipt"]
