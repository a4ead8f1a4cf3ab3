"""What a summary says of critical mismatches."""

from collections.abc import Mapping
from typing import Any

from qaeval.display.blocks import Block, Grid, Paragraph, counted, percent, percent_range
from qaeval.scoring.mismatches import ANY_MISMATCH, MISMATCH_BY_KIND


def mismatch_blocks(data: Mapping[str, Any]) -> list[Block]:
    """From `Result.to_dict`: the rates by kind, or a warning about exact matches that hide a mismatch."""
    if ANY_MISMATCH in data:
        rows = [
            [
                kind.capitalize(),
                f"{round(data[metric] * data['count']):,}",
                percent(data[metric]),
                percent_range(data["intervals"][metric]),
            ]
            for kind, metric in {"any kind": ANY_MISMATCH, **MISMATCH_BY_KIND}.items()
        ]
        return [Grid(["Critical mismatches", "Questions", "Rate", "95% interval"], rows)]
    if count := data.get("unsafe_exact_matches"):
        matches = counted(count, "exact match differs", "exact matches differ")
        return [
            Paragraph(f"{matches} from the reference in a number or sign. The clinical profile flags these.")
        ]
    return []
