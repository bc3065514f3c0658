"""The sites that ship with the library. They use its public names only."""
