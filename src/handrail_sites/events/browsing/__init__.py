"""Looking at one event, saving it, and putting events in a calendar."""
