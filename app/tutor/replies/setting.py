"""Set the learner a question on a passage, for a lesson's step or a quiz."""

from collections.abc import Iterator, Sequence

from app.books.lexicon import Lexicon
from app.clean_text import one_line
from app.index.book_index import Sentence
from app.index.words import overlap
from app.marking.answering import answer_from
from app.marking.marker import Key
from app.marking.setting import fault_in, likeness, question_on
from app.retrieval.evidence import Context
from app.tutor.generation import Writer
from app.tutor.history.state import OpenQuestion
from app.tutor.prompts import Request, quoted
from app.tutor.query.parser import ParsedQuery
from app.tutor.replies.marked import in_their_language
from app.tutor.schemas import Citation

_ASK = "Write one short quiz question that tests this fact, without giving its answer:"
_QUESTION_TOKENS = 64
_FEWEST_USES = 2
_GIVEN = 0.5  # a share of terms


async def question_for(
    fact: Sentence,
    context: Context,
    query: ParsedQuery,
    writer: Writer,
    asked: Sequence[str] = (),
    taught: str = "",
) -> OpenQuestion:
    """If the decoder can set none that a second pass agrees with, it is on a term, or else on the `fact`."""
    easy = query.task == "lesson" or query.guidance.level == "primary"
    passage, language = quoted(context.excerpts), query.reply_language
    # A lesson asks again on the passage that it has taught, and a quiz moves on.
    avoid, unlike = (asked, ()) if taught else ((), asked)
    key = await question_on(
        passage, writer.prompter, avoid=avoid, unlike=unlike, easy=easy, language=language, taught=taught
    )
    if key and not query.guidance.closed_keys.given_away_by(f"{key.question} {key.answer}"):
        quote = max(
            context.sentences,
            key=lambda each: (each.text == key.quote, likeness(each.text, key.question, key.answer)),
        )
        return OpenQuestion(prompt=key.question, answer=key.answer, quote=Citation.of(quote))
    for question in _on_terms(context, query, taught):
        if (prompt := await in_their_language(question.prompt, query, writer)) not in asked:
            return question.but(prompt=prompt)
    words = f"{_ASK}\n{one_line(fact.text)}" + f"\n\nWrite it in {language}." * bool(language)
    said = await writer.text(Request(words, opening="Question:", max_tokens=_QUESTION_TOKENS))
    # Whatever follows the question is its answer.
    prompt, mark, _ = one_line(said.replace("*", "")).removeprefix("Question: ").partition("?")
    plain = Key(
        prompt + mark, await answer_from(passage, prompt + mark, writer.prompter) or one_line(fact.text)
    )
    if mark and not fault_in(plain, asked) and _gives(context, plain.answer):
        return OpenQuestion(prompt=plain.question, answer=plain.answer, quote=Citation.of(fact))
    prompt = f"In your own words, what is the main point of page {fact.label}?"
    return OpenQuestion(prompt=prompt, answer=one_line(fact.text), quote=Citation.of(fact), is_markable=False)


def _on_terms(context: Context, query: ParsedQuery, taught: str) -> Iterator[OpenQuestion]:
    """The glossary's terms that the passage dwells on, and any lesson too. The most particular come first."""
    book, own = query.book, Lexicon(" ".join(sentence.text for sentence in context.sentences))
    used = [term for term in book.glossary if own.uses(term.name) >= _FEWEST_USES]
    used = [term for term in used if _gives(context, term.meaning)]
    if taught and not query.reply_language:
        used = [term for term in used if overlap(term.name, taught) == 1]
    for term in sorted(used, key=lambda term: -own.uses(term.name) / max(1, book.lexicon.uses(term.name))):
        if not query.guidance.closed_keys.hides_term(term):
            quote = max(context.sentences, key=lambda each: likeness(each.text, term.name, term.meaning))
            prompt = f"In your own words, what does “{term.name}” mean?"
            yield OpenQuestion(prompt=prompt, answer=one_line(term.meaning), quote=Citation.of(quote))


def _gives(context: Context, answer: str) -> bool:
    """A glossary may define a word in another chapter's sense, and a decoder may answer from memory."""
    return overlap(answer, " ".join(sentence.text for sentence in context.sentences)) >= _GIVEN
