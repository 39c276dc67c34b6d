"""Keep the keys of homework out of what is shown of any other exercise."""

from typing import Any

from app.books.keys import ClosedKeys
from app.practice.deck import card_of
from app.practice.schemas import Card, Feedback
from app.practice.tables import Exam, Exercise
from app.tutor.guidance import Guidance
from app.tutor.schemas import Citation

_VERDICTS = {"right": "Right.", "partly": "Partly right.", "wrong": "Not right.", "unmarked": "Not marked."}


def shows_answer(exercise: Exercise, guidance: Guidance) -> bool:
    """Outside its marking."""
    is_open = exercise.may_show_answer(hints_only=guidance.hints_only)
    return is_open and not _restates_key(card_of(exercise), guidance.closed_keys)


def without_keys(feedback: Feedback, card: Card, keys: ClosedKeys) -> Feedback:
    """The verdict always stays."""
    if _restates_key(card, keys) or keys.restated_by(feedback.feedback):
        place = Citation.of_page(card.citation.page, card.citation.label)
        words = f"{feedback.unmarked_because or _VERDICTS[feedback.verdict]} {keys.note}"
        return feedback.model_copy(
            update={"feedback": words, "expected": "", "citation": place, "evidence": []}
        )
    evidence = [cited for cited in feedback.evidence if not keys.hides(cited.as_sentence(), card.prompt)]
    if evidence == feedback.evidence:
        return feedback
    return feedback.model_copy(update={"feedback": f"{feedback.feedback} {keys.note}", "evidence": evidence})


def questions_shown(exam: Exam, keys: ClosedKeys) -> list[dict[str, Any]]:
    """It may have been marked before the homework was set."""

    def shown(question: dict[str, Any], card: dict[str, Any]) -> dict[str, Any]:
        marking = without_keys(Feedback.model_validate(question["marking"]), Card.model_validate(card), keys)
        return question | {"marking": marking.model_dump()}

    return list(map(shown, exam.questions, exam.cards)) if keys and exam.finished_at else exam.questions


def _restates_key(card: Card, keys: ClosedKeys) -> bool:
    """The learner may have had it before the homework was set, or another reading may set it too."""
    return keys.restated_by(f"{card.prompt} {card.expected}", card.citation.as_sentence())
