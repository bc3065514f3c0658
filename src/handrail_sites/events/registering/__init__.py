"""Taking a seat and giving it back, and the ticket in between.

A registration's fields are asked for in `actions.Attendee` and `templates/_registration.html`, and
kept in `registrations.Registration`. A waiting list's `Place` holds them until a seat is free,
and `seats` gives the seat either way.
An event's own questions are asked by `answers` and `consents`.
"""
