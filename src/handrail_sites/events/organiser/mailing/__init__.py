"""Writing to attendees, and looking after mail that has not left."""
