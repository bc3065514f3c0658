"""Everything that a person or an agent can do on Events."""
