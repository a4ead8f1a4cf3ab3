"""Reports that print as their tables."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from qaeval.display.blocks import Block, Paragraph
from qaeval.display.terminal import to_text


class Printed(ABC):
    """In a script, a shell or a notebook it shows what its command does, notes included."""

    notes: Sequence[str]

    @abstractmethod
    def blocks(self) -> list[Block]: ...

    def __repr__(self) -> str:
        return to_text([*self.blocks(), *map(Paragraph, self.notes)])
