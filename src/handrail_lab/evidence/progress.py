"""How far a run has come, which is all there is to tell when it stops early."""

from collections.abc import Iterable

from handrail_lab.evidence.record import Record


class RunProgress:
    def __init__(self, case_ids: Iterable[str], runs: int) -> None:
        self.runs = runs
        self.attempts: dict[str, list[Record]] = {case_id: [] for case_id in case_ids}
        # Why the run was cut short, where that is known.
        self.stopped: str | None = None

    @property
    def records(self) -> list[Record]:
        return [record for attempts in self.attempts.values() for record in attempts]

    @property
    def not_run(self) -> list[str]:
        """The cases that have had fewer attempts than were asked for."""
        return [case_id for case_id, made in self.attempts.items() if len(made) < self.runs]
