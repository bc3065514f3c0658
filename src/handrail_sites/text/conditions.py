"""What a text must have: terms, joined by "and" and "or"."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from handrail_sites.text.matching import Contents, Term


class Junction(NamedTuple):
    joiner: Literal["AND", "OR"]
    parts: "tuple[Condition, ...]"


Condition = Term | Junction


def all_of(parts: Iterable[Condition]) -> Condition:
    return _joined("AND", parts)


def any_of(parts: Iterable[Condition]) -> Condition:
    return _joined("OR", parts)


def holds(condition: Condition, contents: Contents) -> bool:
    if isinstance(condition, Term):
        return contents.has(condition)
    combine = all if condition.joiner == "AND" else any
    return combine(holds(part, contents) for part in condition.parts)


def terms_in(condition: Condition) -> Iterator[Term]:
    if isinstance(condition, Term):
        yield condition
    else:
        for part in condition.parts:
            yield from terms_in(part)


def written(
    condition: Condition, write: Callable[[Term], str], and_: str = "AND", or_: str = "OR"
) -> str:
    """The condition in a database's language, given how that writes a term."""
    if isinstance(condition, Term):
        return write(condition)
    joiner = f" {and_} " if condition.joiner == "AND" else f" {or_} "
    return "(" + joiner.join(written(part, write, and_, or_) for part in condition.parts) + ")"


def _joined(joiner: Literal["AND", "OR"], parts: Iterable[Condition]) -> Condition:
    flat: list[Condition] = []
    for part in parts:
        if isinstance(part, Junction) and part.joiner == joiner:
            flat += part.parts
        else:
            flat.append(part)
    distinct = tuple(dict.fromkeys(flat))
    return distinct[0] if len(distinct) == 1 else Junction(joiner, distinct)
