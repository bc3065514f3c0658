"""Django looks here for the app's models."""

from handrail.ledgers.django.models import (
    AuditEntry,
    StoredEffect,
    StoredIntent,
    StoredPasskey,
    StoredReceipt,
)

__all__ = ["AuditEntry", "StoredEffect", "StoredIntent", "StoredPasskey", "StoredReceipt"]
