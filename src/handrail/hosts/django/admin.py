"""The audit trail and effects in the admin. Nobody can change them there, not even a superuser."""

from datetime import UTC, datetime

from django.contrib import admin
from django.http import HttpRequest

from handrail.hosts.django.effects import driver
from handrail.ledgers.django.models import AuditEntry, StoredEffect

__all__ = ["AuditAdmin", "AuditEntry", "EffectAdmin", "StoredEffect"]


class _ReadOnly(admin.ModelAdmin):  # type: ignore[type-arg]
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(AuditEntry)
class AuditAdmin(_ReadOnly):
    list_display = ("when", "person", "action", "step", "via", "code", "reason", "target", "title")
    fields = (*list_display, "confirmation", "assurance")
    list_filter = ("action", "step", "via", "code")
    search_fields = ("=person", "=target", "=confirmation")
    ordering = ("-id",)

    @admin.display(ordering="id")
    def when(self, entry: AuditEntry) -> datetime:
        return datetime.fromtimestamp(entry.at, UTC)


@admin.register(StoredEffect)
class EffectAdmin(_ReadOnly):
    """Without its input, which is the person's own."""

    list_display = fields = ("id", "action", "status", "tries", "started")
    list_filter = ("status", "action")
    search_fields = ("=id",)
    ordering = ("-started_at",)

    @admin.display(ordering="started_at")
    def started(self, effect: StoredEffect) -> datetime:
        return datetime.fromtimestamp(effect.started_at, UTC)

    def has_view_permission(self, request: HttpRequest, obj: StoredEffect | None = None) -> bool:
        # A site with no effects need not have their table.
        return driver().is_needed and super().has_view_permission(request, obj)
