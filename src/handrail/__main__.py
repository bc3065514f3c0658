"""`python -m handrail` is the `handrail` command, which only the full distribution has."""

import sys
from importlib.metadata import entry_points

if __name__ == "__main__":
    for command in entry_points(group="console_scripts", name="handrail"):
        sys.exit(command.load()())
    sys.exit("handrail-slim is the library alone. For the command, install handrail in its place.")
