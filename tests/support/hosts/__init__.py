"""The conformance site on each host, set up as a site of that framework usually is.

Each has `/sign-in/<id>` and `/sign-out`, and looks its user up in the table `people`.
"""
