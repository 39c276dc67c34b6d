"""Have the decoder answer from a passage alone: a question on it, or whether it agrees with a statement."""

from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

from app.clean_text import one_line
from app.decoders.skills import Prompter
from app.errors import PromptTooLongError
from app.marking.setting_prompts import ANSWERING, UNKNOWN, agreeing, asking
from models.messages import Cut

Passage = Sequence[str | Cut]

_AGREED, _DENIED = 0.7, 0.3  # shares of yes
_ANSWER_TOKENS = 48


async def can_answer(prompter: Prompter) -> bool:
    return await prompter.can(ANSWERING)


async def agrees(
    passage: Passage, statement: str, prompter: Prompter, *, subject: str = "", earlier: str = ""
) -> bool | None:
    """Whether the passage bears out a learner's statement, which follows an `earlier`. None if unsure."""
    questions = agreeing(one_line(statement), one_line(subject), one_line(earlier))
    share = fmean([await prompter.share_of_yes(ANSWERING, [*passage, each]) for each in questions])
    return True if share >= _AGREED else False if share <= _DENIED else None


async def answer_from(passage: Passage, question: str, prompter: Prompter) -> str | None:
    """In a few words. None if the passage does not settle it, or no decoder is fit."""
    if await prompter.can(ANSWERING):
        with suppress(PromptTooLongError):
            reply = await prompter.text(ANSWERING, [*passage, asking(question)], _ANSWER_TOKENS)
            return None if reply.casefold().startswith(UNKNOWN) else reply
    return None
