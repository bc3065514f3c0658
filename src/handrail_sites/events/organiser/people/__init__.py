"""An event's attendees, its door, and who may work there."""
