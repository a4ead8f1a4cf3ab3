"""Turns a language model's replies into answers, ahead of scoring."""

from collections.abc import Sequence
from typing import Any

from qaeval.profiles.profile import Answer
from qaeval.profiles.scorer import Scorer
from qaeval.readers import cells
from qaeval.readers.table import is_record
from qaeval.text.replies import drop_reasoning, finder


def reply_text(cell: Any) -> str:
    """A reply as text: a string, a chat message, or a conversation's last assistant message."""
    last = cell[-1] if type(cell) is list and cell else None
    if type(last) is dict and last.get("role") == "assistant" and type(last.get("content")) is str:
        return cells.text(last["content"])
    messages = list(cell) if cells.is_list(cell) else [cell]
    # A message that only calls a tool may have no content.
    if not all(is_record(message) and ("content" in message or "role" in message) for message in messages):
        return cells.text(cell)
    replies = [message for message in messages if message.get("role", "assistant") in ("assistant", "model")]
    content: Any = replies[-1].get("content") if replies else None
    if cells.is_list(content):
        parts = [
            part for part in content if not is_record(part) or str(part.get("type", "text")).endswith("text")
        ]
        content = "".join(cells.text(part.get("text") if is_record(part) else part) for part in parts)
    return cells.text(content)


class Extractor:
    """Drops reasoning, then applies each named finder in turn. One that finds nothing changes nothing."""

    def __init__(self, names: Sequence[str]) -> None:
        self._finders = [finder(name) for name in names]
        self.not_found = 0

    def __call__(self, reply: str) -> str:
        answer, is_found = drop_reasoning(reply), True
        for find in self._finders:
            found = find(answer)
            answer, is_found = (answer, False) if found is None else (found.strip(), is_found)
        self.not_found += not is_found
        return answer


def apply_abstentions(scorer: Scorer, answers: Sequence[Answer], phrases: Sequence[str]) -> list[Answer]:
    """Replace each answer that normalizes to one of the phrases by the profile's own way to abstain."""
    normalized = scorer.normalize_all([*answers, *phrases])
    declared = {normalized[phrase] for phrase in phrases}
    return [
        scorer.profile.no_answer if isinstance(answer, str) and normalized[answer] in declared else answer
        for answer in answers
    ]
