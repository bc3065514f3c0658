"""Two revisions side by side. Each keeps its own rates and medians: nothing is added up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from handrail_lab.evidence.descriptions import describe_amount
from handrail_lab.evidence.scores import MEASURES, Score

CaseScore = dict[str, Any]


@dataclass(frozen=True)
class CasePair:
    id: str
    # None where the case was not run on that revision.
    before: CaseScore | None
    after: CaseScore | None

    @property
    def redefined(self) -> bool:
        return bool(self.before and self.after and self.before["digest"] != self.after["digest"])

    @property
    def rate_change(self) -> str:
        """`better`, `worse` or `same`, or else why the two cannot be compared."""
        if self.before is None or self.after is None:
            return "run on one revision only"
        if self.redefined:
            return "not compared: the case's definition changed"
        old, new = self.before["passRate"], self.after["passRate"]
        if old is None or new is None:
            return "not compared: no graded attempt"
        return "same" if old == new else "better" if new > old else "worse"

    @property
    def may_be_chance(self) -> bool:
        """Whether the rates differ while their intervals overlap."""
        if not (self.before and self.after and self.rate_change in ("better", "worse")):
            return False
        lows, highs = zip(self.before["interval"], self.after["interval"], strict=True)
        return bool(max(lows) <= min(highs))

    @property
    def cost_changes(self) -> list[str]:
        if self.before is None or self.after is None or self.redefined:
            return []
        changes = []
        for measure in MEASURES:
            old, new = self.before["medians"][measure], self.after["medians"][measure]
            if old is not None and new is not None and round(new - old, 1):
                sign = "+" if new > old else "\N{MINUS SIGN}"
                changes.append(sign + describe_amount(measure, abs(new - old)))
        return changes


@dataclass(frozen=True)
class Comparison:
    before: Score
    after: Score

    @property
    def pairs(self) -> list[CasePair]:
        ids = dict.fromkeys(case["id"] for case in (*self.after.cases, *self.before.cases))
        return [self._pair(case_id) for case_id in ids]

    def _pair(self, case_id: str) -> CasePair:
        """A case that was edited has a row for each definition. One that both share is best."""
        old = {case["digest"]: case for case in self.before.cases if case["id"] == case_id}
        new = {case["digest"]: case for case in self.after.cases if case["id"] == case_id}
        shared = [digest for digest in new if digest in old]
        if shared:
            return CasePair(case_id, old[shared[-1]], new[shared[-1]])
        before, after = (next(reversed(side.values()), None) for side in (old, new))
        return CasePair(case_id, before, after)


def comparisons(scores: Sequence[Score]) -> Iterator[Comparison]:
    """For each agent, judge and site: its newest revision beside the one that came before."""
    newest = {(score.agent, score.judge, score.site): at for at, score in enumerate(scores)}
    for at in sorted(newest.values(), reverse=True):
        after = scores[at]
        earlier = [score for score in reversed(scores[:at]) if _comparable(score, after)]
        if earlier:
            # A revision may be served at an address of its own, so another site is second best.
            before = min(earlier, key=lambda s: (s.site != after.site, s.judge != after.judge))
            yield Comparison(before, after)


def _comparable(before: Score, after: Score) -> bool:
    if before.agent != after.agent or before.revision == after.revision:
        return False
    # At another address, only the very same case shows that it is the same product.
    key = "id" if before.site == after.site else "digest"
    return bool({case[key] for case in before.cases} & {case[key] for case in after.cases})
