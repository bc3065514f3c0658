"""Events: a registration site whose product catalog is five tools."""
