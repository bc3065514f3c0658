"""Writing an event, with its cover and questions, and publishing or ending it."""
