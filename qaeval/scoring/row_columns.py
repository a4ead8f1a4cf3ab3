"""The columns that qaeval adds to a Result, beside `id`, `prediction` and `references`."""

MISSING = "<missing>"
NO_ANSWER_SCORE = "<no-answer score>"
# A question's place among the no-answer scores as given, by which official scorers break ties.
NO_ANSWER_ORDER = "<no-answer order>"
ABSTAINED = "<abstained>"


def raw_column(metric: str) -> str:
    """The column that holds a metric as it was before the no-answer threshold."""
    return f"<raw {metric}>"
