"""A list of tasks: an async FastAPI service for a React app."""
