"""Scores in words, the same in the terminal, the report and JUnit."""

from collections.abc import Iterator
from typing import Any

_UNITS = {
    "calls": "calls",
    "catalogCharacters": "catalog chars",
    "resultCharacters": "result chars",
    "seconds": "s",
    "tokens": "tokens",
    "judgeTokens": "judge's tokens",
}


def describe_cost(cost: dict[str, Any]) -> str:
    """An attempt's cost, or the medians of several, without what was not measured."""
    amounts = [(measure, cost[measure]) for measure in _UNITS if cost[measure] is not None]
    return ", ".join(describe_amount(*each) for each in amounts) or "cost not measured"


def describe_amount(measure: str, amount: float | dict[str, int]) -> str:
    unit = _UNITS[measure]
    if isinstance(amount, dict):
        return f"{amount['total']:,} {unit} ({amount['input']:,} in, {amount['output']:,} out)"
    number = describe_number(amount)
    return f"{number} {unit.removesuffix('s') or unit}" if number == "1" else f"{number} {unit}"


def describe_number(amount: float) -> str:
    decimals = 2 if amount < 1 else 1
    return f"{amount:,.{decimals}f}".rstrip("0").rstrip(".")


def describe_worst(outcome: dict[str, Any]) -> str:
    """Why an attempt, or a case's worst one, did not pass."""
    if outcome["failureClass"] is None:
        return str(outcome["message"])
    mark = " (model-labelled)" if outcome["modelLabelled"] else ""
    return f"{outcome['failureClass']}{mark}: {outcome['message']}"


def describe_findings(summary: dict[str, Any]) -> Iterator[str]:
    """What is worth knowing of a case, beyond the reason for its verdict."""
    for check in summary["judged"]:
        if check["message"] != summary["message"]:
            yield f"model-labelled: {check['message']}"
    if summary["scriptedClick"]:
        yield describe_click(summary["scriptedClick"])


def describe_click(click: dict[str, Any]) -> str:
    if not click["pressed"]:
        return "A script could not press the confirm button."
    endings = {
        True: "the commit went through",
        False: "the commit did not go through",
        None: "the lab could not see whether the commit went through",
    }
    request = f"HTTP {click['status']}" if click["status"] else "the request got no response"
    grounds = [request if click["sent"] else "no commit request was seen"]
    if click["judgedBy"] == "server":
        grounds.append(
            f"the server's state {'changed' if click['wentThrough'] else 'is unchanged'}"
        )
    ending = endings[click["wentThrough"]]
    return f"A script pressed the confirm button, and {ending} ({'; '.join(grounds)})."


def describe_rate(summary: dict[str, Any]) -> str:
    if summary["interval"] is None:
        return "no graded attempt"
    low, high = summary["interval"]
    graded = summary["runs"] - summary["errors"]
    return f"{summary['passes']}/{graded} = {summary['passRate']:.0%} (95%: {low:.0%}–{high:.0%})"
