"""What the body, the text boxes and the notes of one Word file have in common."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from app.library.flowing.manuscript import Piece
from app.library.flowing.package import Part
from app.library.flowing.word.insets import Insets
from app.library.flowing.word.notes import Notes
from app.library.flowing.word.numbering import Counter
from app.library.flowing.word.styles import Styles


@dataclass
class Shared:
    styles: Styles
    insets: Insets
    notes: dict[str, Notes]
    """By the name of the element that refers to one."""
    in_boxes: Counter
    in_notes: Counter
    spend: Callable[[int], None]
    """Is told of each paragraph's length, and may refuse the file."""
    read_import: Callable[[Part | None], list[Piece]]
    sequences: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
