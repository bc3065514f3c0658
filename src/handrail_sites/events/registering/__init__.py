"""Taking a seat and giving it back, and the ticket in between."""
