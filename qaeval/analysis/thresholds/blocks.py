"""A ThresholdReport and an AbstentionReport as tables."""

import math
from typing import TYPE_CHECKING

from qaeval.analysis.labels.blocks import metric_titles, score_cells
from qaeval.analysis.thresholds.cross_validation import FOLDS
from qaeval.display.blocks import Block, Facts, Grid, Heading, Paragraph, counted, percent
from qaeval.display.decisions import UNDEFINED, decision_blocks

if TYPE_CHECKING:
    from qaeval.analysis.thresholds.abstention import AbstentionReport
    from qaeval.analysis.thresholds.report import ThresholdReport

TITLES = {"exact_match": "Exact match", "f1": "F1"}

_TUNED, _ESTIMATED, _GIVEN = "Tuned on this data", "Cross-validated", "At the given threshold"


def threshold_blocks(report: "ThresholdReport") -> list[Block]:
    beta, positives = report.goal.beta, report.scores.support
    heading = f"{counted(report.count, 'row')}, {positives:,} positive ({percent(positives / report.count)}%)"
    heading += f", {counted(report.unknown, 'score')} for unknown ids (ignored)" if report.unknown else ""
    # A threshold is shown in full, as a rounded one may part the rows differently.
    rule = "none" if report.threshold is None else f"{report.threshold!r} or above means {report.positive}"
    facts = [("Threshold", rule), *[("Chosen for", str(report.goal))] * report.tuned]
    blocks: list[Block] = [Heading(heading), Facts(facts)]
    named = {_TUNED if report.tuned else _GIVEN: report.scores, _ESTIMATED: report.cross_validated}
    shown = {name: scores for name, scores in named.items() if scores and report.threshold is not None}
    if shown:
        rows = [[name, *score_cells(scores, beta), f"{scores.predicted:,}"] for name, scores in shown.items()]
        blocks.append(Grid(["", *metric_titles(beta).values(), "Flagged"], rows))
        blocks += [UNDEFINED] * any(scores.undefined for scores in shown.values())
    facts = [
        ("Average precision", percent(report.average_precision)),
        ("ROC AUC", "undefined" if math.isnan(report.roc_auc) else percent(report.roc_auc)),
    ]
    if report.cross_validated:
        facts.append(("Cross-validation", f"{FOLDS} folds, stratified by class, seed {report.seed}"))
    return [*blocks, Facts(facts)]


def abstention_blocks(report: "AbstentionReport") -> list[Block]:
    heading = counted(report.count, "question")
    heading += f", {report.missing:,} missing a prediction" if report.missing else ", none missing"
    heading += (
        f", {counted(report.unknown, 'prediction')} for unknown ids (ignored)" if report.unknown else ""
    )
    side = "at least" if report.score_kind == "confidence" else "at most"
    rule = f"answer where the {report.score_kind} is {side}"
    facts = [("Threshold", "none" if report.threshold is None else f"{rule} {report.threshold!r}")]
    facts += [("Chosen for", str(report.goal))] * report.tuned
    outcomes = {
        _TUNED if report.tuned else _GIVEN: None if report.threshold is None else report.scores,
        _ESTIMATED: report.cross_validated,
        "Without a threshold": report.without_threshold,
    }
    header = ["", *TITLES.values(), "Answered", "Their exact match", "Their F1"]
    rows = [
        [
            name,
            *map(percent, outcome[:3]),
            *(percent(mean) if outcome.coverage else "" for mean in outcome[3:]),
        ]
        for name, outcome in outcomes.items()
        if outcome
    ]
    blocks: list[Block] = [
        Heading(heading),
        Facts(facts),
        Grid(header, rows),
        *decision_blocks(report.decisions),
    ]

    targets = [
        [f"{title} ≥ {100 * target['accuracy']:g}%", repr(target["threshold"]), percent(target["coverage"])]
        for metric, title in TITLES.items()
        for target in report.targets(metric)
    ]
    if targets:
        blocks.append(Paragraph(f"For answers this good on this data, {rule} the threshold:"))
        blocks.append(Grid(["Answers with", "Threshold", "Answered"], targets))
    areas = [
        f"{percent(area)} by {name}"
        for metric, name in (("exact_match", "exact match"), ("f1", "F1"))
        if (area := report.curve.area(metric)) is not None
    ]
    facts = [("Risk-coverage area", f"{', '.join(areas)} (lower is better)")] if areas else []
    if report.cross_validated:
        facts.append(("Cross-validation", f"{FOLDS} folds by {report.fold_unit}, seed {report.seed}"))
    return [*blocks, Facts([*facts, ("Signature", report.signature)])]
