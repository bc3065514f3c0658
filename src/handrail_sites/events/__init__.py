"""Events: a registration site whose product catalog is five tools.

Each folder is one feature, with its actions, pages, queries and templates. `app` wires them.
"""
