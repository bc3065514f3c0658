from typing import Any

from django.db import migrations


def lay_tables(apps: Any, _: object) -> None:
    for name, seats in ("Window", 2), ("Fireside", 4), ("Garden room", 6):
        apps.get_model("bookings", "Table").objects.create(name=name, seats=seats)


class Migration(migrations.Migration):
    dependencies = [("bookings", "0001_tables")]
    operations = [migrations.RunPython(lay_tables)]
