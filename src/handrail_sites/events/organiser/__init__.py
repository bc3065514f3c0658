"""The back office. Every page and action here is for organisers alone, and none is a tool."""
