"""Rewards for reinforcement learning, in TRL's calling convention and in verl's."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from qaeval.api.options import split_options
from qaeval.api.resolving import ProfileLike, resolve
from qaeval.errors import InputError, listed, quoted
from qaeval.metrics.fscore import EXACT_MATCH, F1, SCORE_NAMES
from qaeval.profiles.profile import Answer
from qaeval.profiles.scorer import Scorer, no_references_message, spans_of
from qaeval.readers import cells, names
from qaeval.readers.table import Column, Table, is_record
from qaeval.readers.values import read_references, read_texts
from qaeval.runtime import lazy_pattern
from qaeval.scoring.extracting import Extractor, apply_abstentions, reply_text
from qaeval.scoring.settings import Settings
from qaeval.text.replies import drop_reasoning

_NAME = "The reward's input"
# Where data sets for reinforcement learning keep the references, if no column has a usual name.
_OTHER_COLUMNS = names.REFERENCES._replace(names=("solution", "target", "golden_answers"))
# The answer to a multiple-choice question, such as `B`, `(B)` or `A, C`.
_CHOICES = lazy_pattern(r"\W*+(?:[A-Za-z]\b\W*+)++")
_LONE_A = lazy_pattern(r"(?<![^\W_])[Aa](?![^\W_])")


class Reward:
    """A class rather than a closure, so that it can be pickled. TRL logs it under `__name__`."""

    def __init__(self, metric: str, settings: Settings, reference_column: str | Sequence[str] | None) -> None:
        self.__name__ = f"{metric}_reward"
        # Repeats count whatever the profile says, or saying the answer many times would cost nothing.
        # Two empty answers are then the only exact match without F1, which marks them for a closer look.
        self._scorer = Scorer(settings.profile.replace(overlap="multiset", empty_f1=0), settings.beta)
        self._position, self._column = SCORE_NAMES.index(metric), reference_column
        self._extract, self._abstain = Extractor(settings.extract), settings.abstain
        self._needs_tags = set(settings.extract) <= {"answer-tag", "reply"}

    def __repr__(self) -> str:
        return f"<{self.__name__} by the {self._scorer.profile.name} profile>"

    def __call__(self, completions: Sequence[Any], **columns: Any) -> list[float | None]:
        """TRL's convention. A row whose references are null belongs to another task, and gets None."""
        table = Table(_NAME, columns, len(completions))
        paths = names.find(_NAME, columns, names.REFERENCES, self._column)
        if not (paths := paths or names.find(_NAME, columns, _OTHER_COLUMNS)):
            raise names.not_found(_NAME, columns, names.REFERENCES)
        used = [columns[names.split_path(_NAME, columns, path)[0]] for path in paths]
        if not all(cells.is_list(column) and len(column) == table.size for column in [completions, *used]):
            raise InputError(f"completions and {listed(paths)} must be lists, with an item for each reply.")
        nulls = [row for row, cell in enumerate(used[0]) if type(cell) not in (dict, list, str)]
        nulls = [row for row in nulls if all(cells.is_null(column[row]) for column in used)]
        rewards: list[float | None] = [*self._rewards(table, paths, completions, nulls)]
        for row in nulls:
            rewards[row] = None
        return rewards

    def compute_score(self, solution_str: Any, ground_truth: Any, *_: Any, **__: Any) -> float:
        """verl's convention. The references are `ground_truth`, or its `target`."""
        if is_record(ground_truth) and "target" in ground_truth:
            ground_truth = ground_truth["target"]
        if cells.is_null(ground_truth):
            raise InputError("ground_truth is null. Give an empty list for an unanswerable question.")
        table = Table(_NAME, {"ground_truth": [ground_truth]}, 1)
        return self._rewards(table, ["ground_truth"], [solution_str])[0]

    def _rewards(
        self, table: Table, paths: Sequence[str], completions: Column, nulls: Sequence[int] = ()
    ) -> list[float]:
        scorer, profile = self._scorer, self._scorer.profile
        multi_span = profile.compare_spans is not None
        references = list(read_references(table, paths, None, multi_span=multi_span, keep_blank=False))
        for row in nulls:
            references[row] = [""]
        if profile.unanswerable == "error" and not all(references):
            raise table.error(list(map(bool, references)).index(False), no_references_message(profile))

        replies = read_texts(table, completions, None, reply_text)
        answers = list(self._answers(replies))
        _keep_choice_a(answers, references)
        scored = scorer.score_all(answers, references)
        rewards = [scores[self._position] for scores in scored]
        for row, scores in enumerate(scored):
            # Spans are compared by a rule of their own, which may give two empty answers full marks.
            if scores[EXACT_MATCH] and (not scores[F1] or (multi_span and not scorer.tokens(answers[row]))):
                rewards[row] = float(_deserves_credit(replies[row], answers[row], references[row]))
        return rewards

    def _answers(self, replies: Column) -> Sequence[Any]:
        is_plain = self._needs_tags and "<" not in "".join(replies)
        answers = list(map(str.strip if is_plain else self._extract, replies))
        return apply_abstentions(self._scorer, answers, self._abstain) if self._abstain else answers


def _keep_choice_a(answers: list[Any], references: list[Any]) -> None:
    """Where the answer is a choice, respell `A` as a letter that no profile folds, or drops as an article."""
    texts = [text for text in set(chain.from_iterable(references)) if isinstance(text, str)]
    choices = set(filter(_CHOICES.fullmatch, texts))

    def respelled(text: Any) -> Any:
        return _LONE_A.sub("\N{GEORGIAN LETTER AN}", text) if isinstance(text, str) else text

    for row, expected in enumerate(references if choices else ()):
        if not choices.isdisjoint(expected):
            answers[row], references[row] = respelled(answers[row]), list(map(respelled, expected))


def _deserves_credit(reply: str, answer: str, references: Sequence[Answer]) -> bool:
    """Whether an answer that normalizes to nothing is right. By SQuAD's rules any such matches `A`."""
    if written := {" ".join(spans_of(reference)).strip().casefold() for reference in references} - {""}:
        return answer.casefold() in written
    # A reply that is cut off while it reasons has not chosen to abstain.
    return drop_reasoning(reply + ".").endswith(".")


def reward(
    metric: str = "f1",
    *,
    profile: ProfileLike = "standard",
    beta: float = 1.0,
    extract: str | Sequence[str] = "answer-tag",
    abstain: str | Sequence[str] = (),
    reference_column: str | Sequence[str] | None = None,
) -> Reward:
    """A reward function from 0 to 1 for TRL's GRPOTrainer. Its `compute_score` is the same for verl."""
    if metric not in SCORE_NAMES:
        raise InputError(f"metric must be one of {listed(SCORE_NAMES)}, not {quoted(metric)}.")
    checked = split_options({"beta": beta, "extract": extract, "abstain": abstain})[1]
    return Reward(metric, resolve(profile)._replace(**checked), reference_column)
