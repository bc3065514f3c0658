"""The waiting list of a full event, and the seats that are offered down it."""
