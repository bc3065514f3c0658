"""What is kept of each attempt, how it is sealed, and how it is summed up."""
