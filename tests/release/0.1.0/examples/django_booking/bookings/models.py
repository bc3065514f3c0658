from django.conf import settings
from django.db import models


class Table(models.Model):
    name = models.CharField(max_length=40)
    seats = models.PositiveSmallIntegerField()


class Booking(models.Model):
    guest = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    table = models.ForeignKey(Table, models.PROTECT)
    day = models.DateField()
    party = models.PositiveSmallIntegerField()

    class Meta:
        constraints = (models.UniqueConstraint("table", "day", name="one_party_an_evening"),)
