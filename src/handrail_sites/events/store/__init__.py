"""Every statement that Events runs, a module to a table."""
