"""Yes-or-no decisions, such as whether to answer, as a table."""

from collections.abc import Mapping
from typing import Any

from qaeval.display.blocks import Block, Grid, Paragraph, percent

UNDEFINED = Paragraph("† Undefined, as it divides by zero. It counts as 0.")

TITLES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


def marked_percent(share: float, is_undefined: bool) -> str:
    return "†" * is_undefined + percent(share)


def decision_blocks(decisions: Mapping[str, Mapping[str, Any]]) -> list[Block]:
    """Each decision has a precision, a recall, an F1, a support, and a list of those that are undefined."""
    rows = [
        [
            name.capitalize(),
            *(marked_percent(scores[metric], metric in scores["undefined"]) for metric in TITLES),
            f"{scores['support']:,}",
        ]
        for name, scores in decisions.items()
    ]
    blocks: list[Block] = [Grid(["Decision", *TITLES.values(), "Questions"], rows)] if rows else []
    return blocks + [UNDEFINED] * any(scores["undefined"] for scores in decisions.values())
