"""Set the learner a question on a passage, for a lesson's step or a quiz."""

from collections.abc import Sequence

from app.clean_text import one_line
from app.index.book_index import Sentence
from app.marking.setting import are_alike, likeness, question_on
from app.retrieval.evidence import Context
from app.tutor.generation import Writer
from app.tutor.history.state import OpenQuestion
from app.tutor.prompts import Request, quoted
from app.tutor.query.parser import ParsedQuery
from app.tutor.schemas import Citation

_ASK = "Write one short quiz question that tests this fact, without giving its answer:"
_QUESTION_TOKENS = 64


async def question_for(
    fact: Sentence, context: Context, query: ParsedQuery, writer: Writer, asked: Sequence[str] = ()
) -> OpenQuestion:
    """If the decoder can set none that a second pass agrees with, the book's own `fact` is the key."""
    easy = query.task == "lesson" or query.guidance.level == "primary"
    passage, language = quoted(context.excerpts), query.reply_language
    key = await question_on(passage, writer.prompter, avoid=asked, easy=easy, language=language)
    if key and not query.guidance.closed_keys.given_away_by(f"{key.question} {key.answer}"):
        quote = max(context.sentences, key=lambda each: likeness(each.text, key.question, key.answer))
        return OpenQuestion(prompt=key.question, answer=key.answer, quote=Citation.of(quote))
    words = f"{_ASK}\n{one_line(fact.text)}" + f"\n\nWrite it in {language}." * bool(language)
    said = await writer.text(
        Request(words, context.excerpts, opening="Question:", max_tokens=_QUESTION_TOKENS)
    )
    # Whatever follows the question is its answer.
    question, mark, _ = one_line(said.replace("*", "")).removeprefix("Question: ").partition("?")
    is_new = mark and not any(are_alike(question, other) for other in asked)
    prompt = question + mark if is_new else f"In your own words, what is the main point of page {fact.label}?"
    return OpenQuestion(prompt=prompt, answer=one_line(fact.text), quote=Citation.of(fact))
