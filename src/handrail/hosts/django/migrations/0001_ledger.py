from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("at", models.FloatField()),
                ("person", models.TextField()),
                ("action", models.TextField()),
                ("step", models.TextField()),
                ("via", models.TextField()),
                ("code", models.TextField()),
                ("reason", models.TextField()),
                ("target", models.TextField()),
                ("title", models.TextField()),
                ("confirmation", models.TextField()),
                ("assurance", models.TextField()),
            ],
            options={
                "verbose_name_plural": "audit trail",
                "db_table": "handrail_audit",
                "default_permissions": ("view",),
                "indexes": [models.Index(fields=["person", "id"], name="handrail_audit_by_person")],
            },
        ),
        migrations.CreateModel(
            name="StoredIntent",
            fields=[
                ("id", models.TextField(primary_key=True, serialize=False)),
                ("person", models.TextField()),
                ("session", models.TextField()),
                ("action", models.TextField()),
                ("payload", models.TextField()),
                ("asked", models.TextField()),
                ("resolved", models.TextField()),
                ("digest", models.TextField()),
                ("language", models.TextField()),
                ("target", models.TextField()),
                ("title", models.TextField()),
                ("expires_at", models.FloatField()),
                ("status", models.TextField()),
                ("outcome", models.TextField()),
            ],
            options={
                "db_table": "handrail_intents",
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["person"], name="handrail_intents_by_person"),
                    models.Index(fields=["status", "expires_at"], name="handrail_intents_by_age"),
                ],
            },
        ),
        migrations.CreateModel(
            name="StoredPasskey",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "id",
                        "person",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("id", models.TextField()),
                ("person", models.TextField()),
                ("public_key", models.TextField()),
                ("sign_count", models.BigIntegerField()),
                ("created_at", models.FloatField()),
            ],
            options={
                "db_table": "handrail_passkeys",
                "default_permissions": (),
                "indexes": [models.Index(fields=["person"], name="handrail_passkeys_by_person")],
            },
        ),
        migrations.CreateModel(
            name="StoredReceipt",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "person",
                        "id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("person", models.TextField()),
                ("id", models.TextField()),
                ("kind", models.TextField()),
                ("fingerprint", models.TextField()),
                ("result", models.TextField()),
                ("landing", models.TextField()),
                ("created_at", models.FloatField()),
            ],
            options={
                "db_table": "handrail_receipts",
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["kind", "created_at"], name="handrail_receipts_by_age")
                ],
            },
        ),
    ]
