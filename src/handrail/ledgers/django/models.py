"""The ledger's tables. Fields match the records in `core.ports`; times are seconds since 1970."""

from django.db import models


class AuditEntry(models.Model):
    id = models.BigAutoField(primary_key=True)
    at = models.FloatField()
    person = models.TextField()
    action = models.TextField()
    step = models.TextField()
    via = models.TextField()
    code = models.TextField()
    reason = models.TextField()
    target = models.TextField()
    title = models.TextField()
    confirmation = models.TextField()
    assurance = models.TextField()

    class Meta:
        app_label = "handrail"
        db_table = "handrail_audit"
        default_permissions = ("view",)
        indexes = (models.Index(fields=["person", "id"], name="handrail_audit_by_person"),)
        verbose_name_plural = "audit trail"

    def __str__(self) -> str:
        return f"{self.action} {self.step}"


class StoredReceipt(models.Model):
    pk = models.CompositePrimaryKey("person", "id")
    person = models.TextField()
    id = models.TextField()
    kind = models.TextField()
    fingerprint = models.TextField()
    result = models.TextField()
    landing = models.TextField()
    created_at = models.FloatField()

    class Meta:
        app_label = "handrail"
        db_table = "handrail_receipts"
        default_permissions = ()
        indexes = (models.Index(fields=["kind", "created_at"], name="handrail_receipts_by_age"),)


class StoredIntent(models.Model):
    id = models.TextField(primary_key=True)
    person = models.TextField()
    session = models.TextField()
    action = models.TextField()
    payload = models.TextField()
    asked = models.TextField()
    resolved = models.TextField()
    digest = models.TextField()
    language = models.TextField()
    target = models.TextField()
    title = models.TextField()
    expires_at = models.FloatField()
    status = models.TextField()
    outcome = models.TextField()

    class Meta:
        app_label = "handrail"
        db_table = "handrail_intents"
        default_permissions = ()
        indexes = (
            models.Index(fields=["person"], name="handrail_intents_by_person"),
            models.Index(fields=["status", "expires_at"], name="handrail_intents_by_age"),
        )


class StoredEffect(models.Model):
    id = models.TextField(primary_key=True)
    action = models.TextField()
    input_digest = models.TextField()
    state_digest = models.TextField()
    payload = models.TextField()
    status = models.TextField()
    tries = models.IntegerField()
    started_at = models.FloatField()
    due_at = models.FloatField()

    class Meta:
        app_label = "handrail"
        db_table = "handrail_effects"
        default_permissions = ("view",)
        indexes = (models.Index(fields=["status", "due_at"], name="handrail_effects_by_due"),)
        verbose_name = "effect"

    def __str__(self) -> str:
        return f"{self.action} {self.id}"


class StoredLink(models.Model):
    id = models.TextField(primary_key=True)
    action = models.TextField()
    person = models.TextField()
    caller = models.TextField()
    payload = models.TextField()
    expires_at = models.FloatField()
    status = models.TextField()
    confirmation = models.TextField()

    class Meta:
        app_label = "handrail"
        db_table = "handrail_links"
        default_permissions = ()
        indexes = (models.Index(fields=["status", "expires_at"], name="handrail_links_by_age"),)


class StoredPasskey(models.Model):
    pk = models.CompositePrimaryKey("id", "person")
    id = models.TextField()
    person = models.TextField()
    public_key = models.TextField()
    sign_count = models.BigIntegerField()
    created_at = models.FloatField()

    class Meta:
        app_label = "handrail"
        db_table = "handrail_passkeys"
        default_permissions = ()
        indexes = (models.Index(fields=["person"], name="handrail_passkeys_by_person"),)
