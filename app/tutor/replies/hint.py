"""Help that withholds the answer. The tutor first finds it, to keep it secret and to mark attempts."""

import asyncio
from dataclasses import dataclass, replace

from app.books.keys import Key
from app.books.shelf import LoadedBook
from app.index.words import overlap, terms
from app.library.kinds import ENGLISH
from app.marking.answering import answer_from
from app.marking.marker import can_judge
from app.retrieval.evidence import Context, Evidence
from app.retrieval.search import PassageSearch
from app.tutor.finder import Finder
from app.tutor.generation import Writer
from app.tutor.history.state import Move, OpenQuestion
from app.tutor.prompts import Request, asking, quoted
from app.tutor.query.parser import ParsedQuery
from app.tutor.query.pasted import MultipleChoice
from app.tutor.query.rewriting import rewritten
from app.tutor.replies.calculation import reasoned_working_for, worked_again
from app.tutor.replies.ladder import GAP, Ladder
from app.tutor.replies.marked import VERDICTS, in_their_language, verdict_on
from app.tutor.replies.multiple_choice import likeliest, rotations
from app.tutor.replies.reply import Reply, Stated, Writing, basis_without_keys, nothing_found
from app.tutor.routing.planner import Plan
from app.tutor.schemas import Marking
from app.tutor.understanding.sorting import is_calculation
from app.tutor.verify.checker import Checker
from app.tutor.verify.figures import figures
from app.tutor.verify.review import Basis

NAME = "Give only the answer, in a few words."
_NOT_MARKED = "I do not mark homework here. Give your answer in Practise."
_NOT_SURE = "I cannot be sure of marking that."
_ANSWER_TOKENS = 24


def hint_for(query: ParsedQuery, search: PassageSearch, checker: Checker) -> Reply:
    problem = (query.state.open if query.kind in ("answer", "stuck") else None) or _problem_of(query)
    choice, layout = MultipleChoice.read(problem.prompt), query.book.layout
    sought = replace(query, words=problem.prompt, choice=choice, follows=None, history=(), lent=())
    # An exercise's own page only repeats it.
    if is_set := any(
        layout.pieces[n].exercise for quote in query.selected for n in layout.of_sentence(quote)
    ):
        sought = replace(sought, selected=(), span=query.book.whole)
    finder = Finder(search, sought)
    key = query.guidance.closed_keys.asked_by(set(terms(choice.stem if choice else problem.prompt)))
    quote = (
        key.quote if key and _stands_in(query.book, key) else problem.quote and problem.quote.as_sentence()
    )
    evidence = replace(finder.around([quote]), quotes=[quote]) if quote else finder.find()
    if not ((evidence.confidence or problem.hints or is_set) and evidence.quotes):
        return nothing_found(query)
    can_check = checker.has_model and query.book.index.language == ENGLISH
    problem = problem.but(answer=key.expected) if key else problem
    return Hint(query, problem, evidence, checker if can_check else None, key)


def _problem_of(query: ParsedQuery) -> OpenQuestion:
    if query.selected and (query.kind == "hint" or not query.has_subject):
        return OpenQuestion(prompt=" ".join(quote.text for quote in query.selected))
    if query.follows is not None and not query.selected:
        return OpenQuestion(prompt=rewritten(query.words, query.history))
    return OpenQuestion(prompt=query.words, topic=query.topic)


def _stands_in(book: LoadedBook, key: Key) -> bool:
    """Whether its quote holds its answer, which a teacher's own may not, and is still the book's text."""
    quote = key.quote
    on_page = [page.text[quote.start : quote.end] for page in book.pages(range(quote.page, quote.page + 1))]
    return on_page == [quote.text] and overlap(key.expected, quote.text) == 1


@dataclass(frozen=True)
class Hint:
    query: ParsedQuery
    problem: OpenQuestion
    evidence: Evidence
    checker: Checker | None
    key: Key | None
    """The one of the learner's closed keys whose question this is."""
    quotes = ()  # until the answer is known, any could give it away

    def first_request(self, plan: Plan) -> Request | None:
        choice = MultipleChoice.read(self.problem.prompt)
        if self.problem.answer or not (choice and plan.decoder.info.in_process):
            return None
        return rotations(choice, plan.context(self.evidence).excerpts)[0]

    async def write(self, writer: Writer) -> Writing:
        query, context = self.query, await asyncio.to_thread(writer.plan.context, self.evidence)
        ladder = self._ladder(await self._solved(context, writer), context)
        verdict = await self._verdict(ladder.problem, writer)
        if verdict == "right":
            reply = self._confirmed(ladder)
        else:
            response = await self._response(verdict, ladder, writer)
            reply = self._hinted(ladder, await ladder.nudge(writer), response, verdict)
        # A translation cannot be checked, and may fill a gap.
        is_delicate = query.guidance.hints_only or query.guidance.closed_keys or GAP in reply.text
        yield reply.text if is_delicate else await in_their_language(reply.text, query, writer)
        yield reply.basis

    def unaided(self, context: Context) -> Stated:
        """The hint that can be given with no decoder."""
        return self._hinted(self._ladder(self._guessed(), context))

    @property
    def _may_mark(self) -> bool:
        """Or homework could be guessed at here, under any wording, with no try recorded."""
        guidance = self.query.guidance
        return not (self.key or (guidance.hints_only and guidance.closed_keys))

    async def _verdict(self, problem: OpenQuestion, writer: Writer) -> Marking | None:
        verdict = await verdict_on(self.query, problem, writer) if self._may_mark else None
        if verdict in (None, "right") or not problem.steps:
            return verdict
        if (again := await worked_again(problem.prompt, self.evidence, writer)) in (None, problem.answer):
            return verdict if again else None
        # Two workings differ, and the learner's settles it if it agrees with the second.
        is_right = await verdict_on(self.query, problem.but(answer=again), writer) == "right"
        return "right" if is_right else None

    def _ladder(self, problem: OpenQuestion, context: Context) -> Ladder:
        return Ladder(self.query, problem, self.evidence, context, self.checker, self.key)

    def _guessed(self) -> OpenQuestion:
        answer = self.problem.answer or self.evidence.key_words or self.evidence.quotes[0].text
        return self.problem.but(answer=answer)

    async def _solved(self, context: Context, writer: Writer) -> OpenQuestion:
        problem, choice = self.problem, MultipleChoice.read(self.problem.prompt)
        if problem.answer:
            return problem
        if choice and writer.plan.decoder.info.in_process:
            return problem.but(answer=choice.options[await likeliest(choice, context.excerpts, writer)])
        calculates = not choice and (
            self.query.kind == "calculate" or await is_calculation(problem.prompt, writer.prompter)
        )
        if calculates and (working := await reasoned_working_for(problem.prompt, self.evidence, writer)):
            steps = tuple(f"{step.name} = {step.expression}" for step in working.steps)
            return problem.but(answer=working.answer, method=working.method, steps=steps)
        # A decoder that cannot mark reads worse than the extractor does.
        if self.evidence.key_words and not choice and not await can_judge(writer.prompter):
            return self._guessed()
        named = await answer_from(quoted(context.excerpts), problem.prompt, writer.prompter)
        named = named or await writer.text(self._answer_request(context))
        if not named:
            return self._guessed()
        # A result that no calculator has found is a guess.
        return problem.but(answer=named, is_markable=not (figures(named) and figures(problem.prompt)))

    def _answer_request(self, context: Context) -> Request:
        return Request(asking(self.problem.prompt, NAME), context.excerpts, max_tokens=_ANSWER_TOKENS)

    async def _response(self, verdict: Marking | None, ladder: Ladder, writer: Writer) -> str:
        """What is said of the learner's attempt, if there is one."""
        if self.query.kind not in ("answer", "check"):
            return ""
        if not self._may_mark:
            return _NOT_MARKED
        if verdict is None:
            return _NOT_SURE if await can_judge(writer.prompter) else ""
        why = await ladder.why_not(self.query.question.question, writer) if verdict == "wrong" else ""
        return f"{VERDICTS[verdict]} {why}".rstrip()

    def _hinted(
        self, ladder: Ladder, nudge: str = "", response: str = "", verdict: Marking | None = None
    ) -> Stated:
        (hint, quotes), problem = ladder.rung(nudge), ladder.problem
        state = self.query.state if self.query.kind == "stuck" else self.query.state.after_aside()
        state = state.but(open=problem.but(hints=problem.hints + 1))
        return Stated(f"{response}\n\n{hint}".lstrip(), Basis(quotes, move=Move(state, verdict, asks=True)))

    def _confirmed(self, ladder: Ladder) -> Stated:
        basis, method = basis_without_keys([ladder.place], self.query), ladder.problem.method
        where = "".join(f"Page {quote.label} has it in the book's words." for quote in basis.quotes)
        move = Move(self.query.state.after_aside().but(open=None), "right")
        return Stated(
            f"{VERDICTS['right']} {'Well worked out.' if method else where}".rstrip(),
            replace(basis, move=move),
        )
