"""The one marker, for chat, lessons, practice and exams: does a learner's reply agree with the key?"""

from app.decoders.skills import Prompter
from app.errors import PromptTooLongError
from app.marking.comparison import MARKING, case
from app.marking.key import Key, Verdict
from app.marking.literal import lacks_the_value, settled

__all__ = ["MARKING", "Key", "Verdict", "can_judge", "mark"]

_VERDICTS: dict[str, Verdict] = {"right": "right", "partial": "partly", "wrong": "wrong"}
_SURE = 0.6


async def can_judge(prompter: Prompter) -> bool:
    return await prompter.can(MARKING)


async def mark(reply: str, key: Key, prompter: Prompter) -> Verdict | None:
    """None if it is unsure, or no decoder is fit to judge. Raises `BusyError` or `DecoderError`."""
    if verdict := settled(reply, key):
        return verdict
    if not await can_judge(prompter):
        return None
    try:
        chances = await prompter.chances(MARKING, case(key.question, key.answer, reply), list(_VERDICTS))
    except PromptTooLongError:
        return None
    verdict = next((_VERDICTS[label] for label, chance in chances.items() if chance >= _SURE), None)
    return None if verdict == "right" and lacks_the_value(reply, key) else verdict
