"""The decoder's own answer or explanation, streamed as it is written."""

from collections.abc import AsyncGenerator
from functools import partial

from app.retrieval.evidence import Selection
from app.tutor.methods.guided import prompts, requests
from app.tutor.query.inquiry import Inquiry
from app.tutor.schemas import Citation
from app.tutor.writing.writer import Writer

# In logits, towards the words that the extractor found.
_ANSWER_BIAS = 4.0
_EXPLANATION_BIAS = 1.5


class Answering:
    found = makes_claims = True

    def __init__(self, inquiry: Inquiry, evidence: Selection) -> None:
        self._inquiry = inquiry
        self.evidence, self.sources = evidence, evidence.quotes
        self.citations = [Citation.of(quote) for quote in evidence.quotes]

    def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        question, words, evidence = self._inquiry.question, self._inquiry.words, self.evidence
        if evidence.doubtful:
            writer.note("The book may not answer this outright. The quotes are the nearest that I found.")
        if question.refrag.layout == "in_place":  # the evidence is in the prefix
            return writer.stream(lambda _: [prompts.bare_question(words)], [])
        if question.mode == "explain":
            explain = partial(requests.explanation, question=words, key_words=evidence.answer)
            return writer.stream(explain, evidence.excerpts, quoting=evidence.answer, bias=_EXPLANATION_BIAS)
        return writer.stream(
            lambda excerpts: [prompts.question_turn(excerpts, words, evidence.answer)],
            evidence.excerpts,
            quoting=evidence.answer,
            bias=_ANSWER_BIAS,
        )
