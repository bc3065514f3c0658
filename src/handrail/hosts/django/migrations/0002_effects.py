from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("handrail", "0001_ledger"),)

    operations = (
        migrations.CreateModel(
            name="StoredEffect",
            fields=[
                ("id", models.TextField(primary_key=True, serialize=False)),
                ("action", models.TextField()),
                ("input_digest", models.TextField()),
                ("state_digest", models.TextField()),
                ("payload", models.TextField()),
                ("status", models.TextField()),
                ("tries", models.IntegerField()),
                ("started_at", models.FloatField()),
                ("due_at", models.FloatField()),
            ],
            options={
                "verbose_name": "effect",
                "db_table": "handrail_effects",
                "default_permissions": ("view",),
                "indexes": [
                    models.Index(fields=["status", "due_at"], name="handrail_effects_by_due")
                ],
            },
        ),
    )
