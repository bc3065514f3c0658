"""Chinese typed without spaces, cut into words.

A general dictionary would take a quarter of a worker's memory. So a run is cut only at the words
that search knows, and the texts themselves settle what lies between: see `Cutter.covered`.
"""

from handrail_sites.text.conditions import Condition, all_of, any_of
from handrail_sites.text.matching import Term

_OF = "的"

# What each kind of piece costs. The cheapest way to cut a run is taken.
_KNOWN_WORD = 1
_KNOWN_CHARACTER = 1.5  # a particle, or a suffix such as 課
_UNKNOWN_WORD = 2
_EACH_UNKNOWN_CHARACTER = 2
_LONE_CHARACTER = 6.5  # it would match almost anything: 有機 is not 有 and 機
_SWALLOWED_PARTICLE = 1  # at its start, as in 找貓
_SWALLOWED_OF = 4  # few words end in 的


class Cutter:
    """`filler` and `names` are those of the `known` words that no other word is built on."""

    def __init__(self, known: set[str], filler: set[str], names: set[str]) -> None:
        self._known = known
        self._particles = {word for word in filler if len(word) == 1}
        self._apart = filler | names

    def cut(self, run: str) -> list[str]:
        """台北的陶藝課 is 台北, 的, 陶藝, 課."""
        if len(run) == 1 or run in self._known:
            return [run]
        pieces = self._with_affixes_joined(self._cheapest(run))
        return [half for piece in pieces for half in self._halves(piece)]

    def covered(self, piece: str) -> Condition:
        """A known word occurs whole. In any other piece, each character but a particle occurs
        beside one of its neighbours, however the words may divide."""
        places = [place for place, each in enumerate(piece) if each not in self._particles]
        is_one_word = piece in self._known or len(piece) <= 2 or len(piece) == len(places) == 3
        if is_one_word or not places:
            return Term(piece, "run")
        pairs = [Term(piece[start : start + 2], "run") for start in range(len(piece) - 1)]
        return all_of(any_of(pairs[max(place - 1, 0) : place + 1]) for place in places)

    def _cheapest(self, run: str) -> list[str]:
        # The best cost and pieces for each beginning of the run.
        best: list[tuple[float, list[str]]] = [(0, [])]
        for end in range(1, len(run) + 1):
            costs = [best[start][0] + self._cost(run[start:end]) for start in range(end)]
            start = costs.index(min(costs))
            best.append((costs[start], [*best[start][1], run[start:end]]))
        return best[-1][1]

    def _cost(self, piece: str) -> float:
        if piece in self._known:
            return _KNOWN_WORD if len(piece) > 1 else _KNOWN_CHARACTER
        if len(piece) == 1:
            return _LONE_CHARACTER
        cost = _UNKNOWN_WORD + _EACH_UNKNOWN_CHARACTER * len(piece)
        if piece[0] in self._particles:
            cost += _SWALLOWED_PARTICLE
        if _OF in piece[1:]:
            cost += _SWALLOWED_OF
        return cost

    def _with_affixes_joined(self, pieces: list[str]) -> list[str]:
        """A lone character beside a subject makes another word: 設計師, 大數據."""
        joined: list[str] = []
        for piece in pieces:
            pair = [*joined[-1:], piece]
            has_affix = any(len(each) == 1 and each not in self._known for each in pair)
            if joined and has_affix and self._apart.isdisjoint(pair):
                joined[-1] += piece
            else:
                joined.append(piece)
        return joined

    def _halves(self, piece: str) -> list[str]:
        """Four unknown characters can only be covered as two pairs, so each is a word."""
        if len(piece) == 4 and piece not in self._known and self._particles.isdisjoint(piece):
            return [piece[:2], piece[2:]]
        return [piece]
