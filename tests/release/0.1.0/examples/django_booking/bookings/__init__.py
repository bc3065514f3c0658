"""A restaurant that takes table bookings."""
