"""Exact match and token F1 for question answering, identical to the official scorers."""

from importlib import import_module
from typing import TYPE_CHECKING

from qaeval.errors import InputError
from qaeval.version import __version__

if TYPE_CHECKING:
    from qaeval.analysis.comparison.leaderboard import Leaderboard as Leaderboard
    from qaeval.analysis.labels.report import LabelReport as LabelReport
    from qaeval.analysis.thresholds.abstention import AbstentionReport as AbstentionReport
    from qaeval.analysis.thresholds.report import ThresholdReport as ThresholdReport
    from qaeval.api.abstaining import abstention_threshold as abstention_threshold
    from qaeval.api.comparing import compare as compare
    from qaeval.api.evaluating import evaluate as evaluate
    from qaeval.api.evaluating import macro_average as macro_average
    from qaeval.api.extraction import evaluate_extraction as evaluate_extraction
    from qaeval.api.labels import best_threshold as best_threshold
    from qaeval.api.labels import label_report as label_report
    from qaeval.api.merging import Accumulator as Accumulator
    from qaeval.api.merging import merge as merge
    from qaeval.api.pairs import contains as contains
    from qaeval.api.pairs import exact_match as exact_match
    from qaeval.api.pairs import explain as explain
    from qaeval.api.pairs import normalize as normalize
    from qaeval.api.pairs import score as score
    from qaeval.api.pairs import token_f1 as token_f1
    from qaeval.api.resolving import get_profile as get_profile
    from qaeval.api.synonyms import with_synonyms as with_synonyms
    from qaeval.extraction.result import ExtractionResult as ExtractionResult
    from qaeval.integrations.batch_scorer import BatchScorer as BatchScorer
    from qaeval.integrations.decoding import SpanDecoder as SpanDecoder
    from qaeval.integrations.metric import load_metric as load_metric
    from qaeval.integrations.model_card import model_index as model_index
    from qaeval.integrations.rewards import reward as reward
    from qaeval.integrations.trainer import trainer_metrics as trainer_metrics
    from qaeval.integrations.windows import make_windows as make_windows
    from qaeval.profiles.clinical import clinical_profile as clinical_profile
    from qaeval.profiles.profile import Profile as Profile
    from qaeval.readers.layouts import Layout as Layout
    from qaeval.reports.curves import plot_curves as plot_curves
    from qaeval.reports.pages.results import write_html as write_html
    from qaeval.reports.pages.site import build_site as build_site
    from qaeval.scoring.benchmark import Benchmark as Benchmark
    from qaeval.scoring.explanation import Explanation as Explanation
    from qaeval.scoring.explanation import Score as Score
    from qaeval.scoring.result import Result as Result

# Each name is imported when first used, so that a program pays only for the parts it calls.
_HOMES = {
    "analysis.comparison.leaderboard": "Leaderboard",
    "analysis.labels.report": "LabelReport",
    "analysis.thresholds.abstention": "AbstentionReport",
    "analysis.thresholds.report": "ThresholdReport",
    "api.abstaining": "abstention_threshold",
    "api.comparing": "compare",
    "api.evaluating": "evaluate macro_average",
    "api.extraction": "evaluate_extraction",
    "api.labels": "best_threshold label_report",
    "api.merging": "Accumulator merge",
    "api.pairs": "contains exact_match explain normalize score token_f1",
    "api.resolving": "get_profile",
    "api.synonyms": "with_synonyms",
    "extraction.result": "ExtractionResult",
    "integrations.batch_scorer": "BatchScorer",
    "integrations.decoding": "SpanDecoder",
    "integrations.metric": "load_metric",
    "integrations.model_card": "model_index",
    "integrations.rewards": "reward",
    "integrations.trainer": "trainer_metrics",
    "integrations.windows": "make_windows",
    "profiles.clinical": "clinical_profile",
    "profiles.profile": "Profile",
    "readers.layouts": "Layout",
    "reports.curves": "plot_curves",
    "reports.pages.results": "write_html",
    "reports.pages.site": "build_site",
    "scoring.benchmark": "Benchmark",
    "scoring.explanation": "Explanation Score",
    "scoring.result": "Result",
}
_MODULES = {name: module for module, names in _HOMES.items() for name in names.split()}

__all__ = ["InputError", "__version__", *_MODULES]

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'qaeval' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"qaeval.{_MODULES[name]}"), name)
        return value

    def __dir__():
        return __all__
