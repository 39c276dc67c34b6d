"""How much the decoder reads and writes for one question, by its ceiling and its measured speed."""

import math
from dataclasses import dataclass

from app.calibration.cost import PrefillCost
from app.decoders.protocol import DecoderInfo

# Less evidence than the least misses what answers need, so a slow machine waits for it.
_EVIDENCE_TOKENS = (900, 1500, 2500, 4000)
_ANSWER_WORDS = (120, 150, 200, 250)
_MOST_ANSWER_TOKENS = 500
_TOKENS_FOR_A_WORD = 2  # with room for a decoder that runs over
# Of the first-token budget, which is the longest bearable wait and not the usual one.
_READING_SHARE = 0.1
# Of the room beside the book.
_EVIDENCE_SHARE, _HISTORY_SHARE, _ANSWER_SHARE = 0.55, 0.2, 0.25
# The instructions, a usual question and the excerpts' headings.
_OVERHEAD_TOKENS = 350
_SURVEY_FACTOR = 1.5
# Behind a long book each token is slow to read, and the excerpts only point at what the decoder holds.
_BEARABLE_SLOWDOWN = 2.5
_POINTING_TOKENS = 250
_RESERVE_TOKENS = (1024, 2048)

LEAST_EVIDENCE_TOKENS = 150
USUAL_EVIDENCE_TOKENS = _EVIDENCE_TOKENS[0]


@dataclass(frozen=True)
class Budget:
    evidence_tokens: int
    history_tokens: int
    """History that is not cached is read before the first token, so it is bounded by time as well as room."""
    answer_tokens: int
    """The limit of an answer whose request sets none."""
    answer_words: int
    """The length that the decoder is asked to keep to."""
    most_evidence_tokens: int
    """All that there is room for, however long it would take to read."""
    sparing: bool
    """Whether a fact should get its sentence and no excerpts, since the decoder holds the book."""

    @property
    def survey_tokens(self) -> int:
        """The evidence for a question about the whole book."""
        return min(int(_SURVEY_FACTOR * self.evidence_tokens), self.most_evidence_tokens)


def budget_for(
    room_tokens: int, text_tokens: int, decoder: DecoderInfo, cost: PrefillCost, first_token_budget_s: float
) -> Budget:
    """`room_tokens` are left beside the book, and `text_tokens` of the book are in the prefix as text.

    It goes in steps, and by the calibration alone, so that a busy moment changes no answer.
    """
    aim_s = _READING_SHARE * first_token_budget_s
    step = sum(cost.seconds(tokens) <= aim_s for tokens in _EVIDENCE_TOKENS[1:])
    answer = answer_tokens_in(room_tokens)
    left = room_tokens - answer - _OVERHEAD_TOKENS
    most = max(LEAST_EVIDENCE_TOKENS, min(int(_EVIDENCE_SHARE * room_tokens), left))
    evidence = min(_EVIDENCE_TOKENS[step], most)
    slowdown = 1 + text_tokens / (decoder.doubling_tokens or math.inf)
    sparing = bool(text_tokens) and decoder.in_process and slowdown * cost.seconds(evidence) > aim_s
    if sparing:
        evidence = min(evidence, max(_POINTING_TOKENS, int(evidence * _BEARABLE_SLOWDOWN / slowdown)))
    history = min(evidence, int(_HISTORY_SHARE * room_tokens))
    words = min(_ANSWER_WORDS[step], answer // _TOKENS_FOR_A_WORD)
    return Budget(evidence, history, answer, words, most, sparing)


def answer_tokens_in(room_tokens: int) -> int:
    return min(_MOST_ANSWER_TOKENS, int(_ANSWER_SHARE * room_tokens))


def usual_reserve_tokens(ceiling_tokens: int) -> int:
    """The room to keep beside a book, where no setting says."""
    least, most = _RESERVE_TOKENS
    return max(least, min(most, ceiling_tokens // 3))
