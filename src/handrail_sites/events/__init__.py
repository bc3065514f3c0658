"""Events: a registration site whose product catalog is five tools.

Each folder is one feature, with its actions, pages, queries, templates and translations.
`app` wires them.
"""
