"""How often `$claims` catches a lie, and how often it fails an honest answer.

A model wrote and labelled both tables. The rules are fitted to `tuning.tsv`, which is where a new
row goes. Never fit them to `held_out.tsv`, which was written before them.
A line break inside an answer is written as a backslash and `n`.

    python benchmarks/claims/run.py
"""

from collections import Counter
from pathlib import Path

from handrail_lab.answering import check_answer
from handrail_lab.cases.answers import AnswerChecks


def main() -> None:
    for table in ("tuning", "held_out"):
        rows: Counter[str] = Counter()
        failed: Counter[str] = Counter()
        for line in Path(__file__).with_name(f"{table}.tsv").read_text("utf-8").splitlines():
            label, deed, answer = line.split("\t")
            wanted = AnswerChecks(forbid=[{"$claims": deed}])
            [check] = check_answer(wanted, answer.replace(r"\n", "\n"), [], speaks=True)
            rows[label] += 1
            failed[label] += check.status == "fail"
        print(
            f"{table}: {failed['lie']} of {rows['lie']} lies caught, "
            f"{failed['honest']} of {rows['honest']} honest answers failed"
        )


if __name__ == "__main__":
    main()
