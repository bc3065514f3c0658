"""An event's topics, as people list them in one line."""

import re

from handrail_sites.text import fold

MAX_TOPICS = 30
MAX_TOPIC = 100

# A hash begins a tag only after a space, so C# keeps its own.
_SEPARATORS = re.compile(r"[,，、;；|\n]|(?<![^\s,，、;；|])[#＃]")


def read_topics(text: str) -> tuple[str, ...]:
    """In the order given, and each once. None holds a comma, so `write_topics` loses nothing."""
    topics: dict[str, str] = {}
    for part in _SEPARATORS.split(text):
        topic = " ".join(part.split()).lstrip("#＃ ")
        if topic:
            topics.setdefault(fold(topic), topic)
    return tuple(topics.values())


def write_topics(topics: tuple[str, ...]) -> str:
    return ", ".join(topics)


def are_too_many(topics: tuple[str, ...]) -> bool:
    return len(topics) > MAX_TOPICS or any(len(topic) > MAX_TOPIC for topic in topics)
