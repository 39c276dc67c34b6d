"""What is shown of a stored turn that has since come to give away a key of the learner's homework."""

from app.books.keys import ClosedKeys
from app.library import text
from app.tutor.guidance import Guidance
from app.tutor.history.tables import Turn
from app.tutor.replies.ladder import unframed
from app.tutor.schemas import Citation


def as_shown(turn: Turn, guidance: Guidance) -> Turn:
    """An ordinary answer stays as it is, for as long as the teacher allows answers."""
    is_allowed = turn.task == "question" and turn.mode != "hint" and not guidance.hints_only
    return turn if is_allowed else without_keys(turn, guidance.closed_keys)


def without_keys(turn: Turn, keys: ClosedKeys) -> Turn:
    """The turn itself, or a copy with a note for its answer. What is stored does not change."""
    if not (keys and _gives_away(turn, keys)):
        return turn
    kept = turn.model_dump(exclude={"answer", "citations", "sentences", "equations", "notes"})
    return Turn(**kept, answer=keys.note, citations=[])


def _gives_away(turn: Turn, keys: ClosedKeys) -> bool:
    """A hint may cite a part of a key's own sentence."""
    asked = turn.question if turn.subject is None else turn.subject
    quotes = [Citation.model_validate(cited).as_sentence() for cited in turn.citations]
    answer = unframed(turn.answer) if turn.mode == "hint" else turn.answer
    said = [answer[start:end] for start, end in text.sentences(answer)]
    if any(keys.given_away_by(words, asked) for words in (*said, *(quote.text for quote in quotes))):
        return True
    return turn.mode != "hint" and any(keys.hides(quote) for quote in quotes if not quote.book_id)
