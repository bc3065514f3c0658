"""The routes, chores and template globals of the newer features."""
