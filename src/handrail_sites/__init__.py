"""Applications built on the library as any adopter would, with their serving and commands."""
