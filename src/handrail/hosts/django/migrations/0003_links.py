from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("handrail", "0002_effects"),)

    operations = (
        migrations.CreateModel(
            name="StoredLink",
            fields=[
                ("id", models.TextField(primary_key=True, serialize=False)),
                ("action", models.TextField()),
                ("person", models.TextField()),
                ("caller", models.TextField()),
                ("payload", models.TextField()),
                ("expires_at", models.FloatField()),
                ("status", models.TextField()),
                ("confirmation", models.TextField()),
            ],
            options={
                "db_table": "handrail_links",
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["status", "expires_at"], name="handrail_links_by_age")
                ],
            },
        ),
    )
