"""The audit trail in the admin. Nobody can change it there, not even a superuser."""

from datetime import UTC, datetime

from django.contrib import admin
from django.http import HttpRequest

from handrail.ledgers.django.models import AuditEntry

__all__ = ["AuditAdmin", "AuditEntry"]


@admin.register(AuditEntry)
class AuditAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("when", "person", "action", "step", "via", "code", "reason", "target", "title")
    fields = (*list_display, "confirmation", "assurance")
    list_filter = ("action", "step", "via", "code")
    search_fields = ("=person", "=target", "=confirmation")
    ordering = ("-id",)
    show_full_result_count = False

    @admin.display(ordering="id")
    def when(self, entry: AuditEntry) -> datetime:
        return datetime.fromtimestamp(entry.at, UTC)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False
