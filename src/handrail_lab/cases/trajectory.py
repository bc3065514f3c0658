"""How far a list of calls follows the expected ones.

Expected calls are read like a regular expression. Each call turns what is still expected into
what would be expected after it, and every reading is kept, so that an optional call or a loose
matcher never takes a call that a later one needed.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from handrail_lab.cases.case import ExpectedCall, Node, OrderedCalls

Accepts = Callable[[ExpectedCall, int], bool]


@dataclass(frozen=True)
class _Slot:
    name: str
    optional: bool
    # The positions of the calls that could fill it.
    takes: frozenset[int]


@dataclass(frozen=True)
class _Group:
    ordered: bool
    members: tuple["_Slot | _Group", ...]


@dataclass(frozen=True)
class Progress:
    # How many calls fit, counted from the first.
    matched: int
    # Whether stopping after those would have been right.
    may_stop: bool
    still_expected: frozenset[str]


def follow(expected: Sequence[Node], calls: int, accepts: Accepts) -> Progress:
    readings = {_group(True, expected, calls, accepts)}
    matched = 0
    while matched < calls:
        onward = {rest for reading in readings for rest in _after(reading, matched)}
        if not onward:
            break
        readings, matched = onward, matched + 1
    names = frozenset(name for reading in readings for name in _names(reading))
    return Progress(matched, any(map(_may_be_empty, readings)), names)


def _group(ordered: bool, nodes: Sequence[Node], calls: int, accepts: Accepts) -> _Group:
    members: list[_Slot | _Group] = []
    for node in nodes:
        if isinstance(node, ExpectedCall):
            takes = frozenset(index for index in range(calls) if accepts(node, index))
            members.append(_Slot(node.function_name, node.optional, takes))
        elif isinstance(node, OrderedCalls):
            members.append(_group(True, node.ordered, calls, accepts))
        else:
            members.append(_group(False, node.unordered, calls, accepts))
    # Sorted, equal members leave equal remainders, which keeps the readings few.
    return _Group(ordered, tuple(members if ordered else sorted(members, key=hash)))


def _after(group: _Group, call: int) -> Iterator[_Group]:
    for index, member in enumerate(group.members):
        skipped = () if group.ordered else group.members[:index]
        others = _Group(group.ordered, skipped + group.members[index + 1 :])
        if isinstance(member, _Group):
            # A nested group that has begun is finished before any other member.
            yield from (_then(rest, others) for rest in _after(member, call))
        elif call in member.takes:
            yield others
        if group.ordered and not _may_be_empty(member):
            return


def _then(first: _Group, second: _Group) -> _Group:
    if not first.members:
        return second
    return _Group(True, (first, second)) if second.members else first


def _may_be_empty(node: _Slot | _Group) -> bool:
    return node.optional if isinstance(node, _Slot) else all(map(_may_be_empty, node.members))


def _names(node: _Slot | _Group) -> Iterator[str]:
    if isinstance(node, _Slot):
        yield node.name
    else:
        for member in node.members:
            yield from _names(member)
