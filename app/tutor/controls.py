"""Evaluation's controls. Each takes something from the tutor or swaps it, to show what it is worth.

They enter here and nowhere else: a request that has one gets these steps in place of the usual ones.
"""

from collections.abc import Sequence
from dataclasses import replace

from app.db import new_id
from app.decoders.protocol import Prefix
from app.errors import ConflictError
from app.retrieval.evidence import Evidence
from app.telemetry.tables import PathName
from app.tutor.prompts import Request, asking, opening
from app.tutor.query.parser import ParsedQuery
from app.tutor.replies.explain import JUSTIFY, Explanation, at_most
from app.tutor.replies.multiple_choice import Choice
from app.tutor.replies.reply import Reply
from app.tutor.routing.compressed import Filling
from app.tutor.routing.planner import Plan
from app.tutor.schemas import OpenRequest, RefragOptions
from app.tutor.steps import Steps

_RECALL = "There are no excerpts this time. Answer from what you know, and explain fully."


def steps_for(request: OpenRequest, usual: Steps) -> Steps:
    return _Controlled(**vars(usual)) if request.controls or request.refrag.layout == "in_place" else usual


class _Controlled(Steps):
    def retrieve(self, query: ParsedQuery) -> Reply:
        if query.question.without_book:
            unaided = _Unaided(query, Evidence(query.book))
            return Choice(query.choice, unaided, "This is because") if query.choice else unaided
        return super().retrieve(
            replace(query, whereabouts=None) if query.question.without_counting else query
        )

    def route(self, query: ParsedQuery, reply: Reply, refused: Sequence[PathName] = ()) -> Plan:
        question = query.question
        plan = self._with_stand_in(super().route(query, reply, refused), question.refrag)
        if scale := question.evidence_scale:
            tokens = min(int(scale * plan.budget.evidence_tokens), plan.budget.most_evidence_tokens)
            plan = replace(plan, budget=replace(plan.budget, evidence_tokens=tokens))
        if question.afresh:
            plan = replace(plan, splices=False)
        explanation = reply.explanation if isinstance(reply, Choice) else reply
        if question.refrag.layout == "in_place" and isinstance(explanation, Explanation):
            return _expanded_in_place(plan, explanation.evidence)
        return plan

    def when_warm(self, book_id: str, request: OpenRequest) -> Plan:
        return self._with_stand_in(super().when_warm(book_id, request), request.refrag)

    def _with_stand_in(self, plan: Plan, wanted: RefragOptions) -> Plan:
        """The plan with something else in the place of the book's vectors, if that is wanted."""
        if (compressed := plan.compressed) is None or not (wanted.control or wanted.vectors_of):
            return plan
        filling: Filling = compressed.key_words if wanted.control == "key_words" else lambda _: ""
        if wanted.vectors_of:
            if not (lender := self.shelf.get(wanted.vectors_of)).chunk_vectors:
                raise ConflictError(f"The worker has not made the REFRAG vectors of {lender.title} yet.")
            filling = replace(compressed, book=lender).vectors_going_round
        return replace(plan, prefix=compressed.prefix(filling))


class _Unaided(Explanation):
    """The decoder is shown nothing of the book."""

    def worded(self, plan: Plan, request: Request) -> Request:
        if choice := self.query.choice:
            return replace(request, words=asking(str(choice), JUSTIFY))
        task = _RECALL + at_most(plan.budget.answer_words)
        return replace(request, words=asking(self.query.question.question, task))


def _expanded_in_place(plan: Plan, evidence: Evidence) -> Plan:
    """The paper's layout: each sentence of the evidence stands where it does in the compressed book."""
    compressed, count_tokens = plan.compressed, plan.decoder.count_tokens
    assert compressed, "only the refrag path has this layout"
    own = sorted(sentence for sentence in plan.context(evidence).sentences if not sentence.book_id)
    inserts = [*compressed.skeleton(), *(compressed.expansion(sentence, count_tokens) for sentence in own)]
    messages = opening(*compressed.parts(inserts, compressed.vectors))
    # Nobody else can use this prefix, so it has an owner of its own.
    prefix = Prefix(f"{compressed.book.id}/{new_id()}", messages, compressed.adapter.lora_file)
    return replace(plan, prefix=prefix, holds_evidence=True)
