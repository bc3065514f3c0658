"""Case files: their format, how they are read, and what their expectations mean."""
