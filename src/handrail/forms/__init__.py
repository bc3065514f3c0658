"""Adapters for the forms that a site already has. `core.forms` loads each when it is needed."""
