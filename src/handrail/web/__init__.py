"""The wire format and the markup that every host shares. No web framework is imported here."""
