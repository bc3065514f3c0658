"""`python -m handrail.static` prints this folder, for npm to install."""

from pathlib import Path

if __name__ == "__main__":
    print(Path(__file__).parent)
