"""The open method's words.

The opening is the same for every path, mode and learner, so that it is cached. What differs from one
request to the next stands last, after the excerpts, where a decoder heeds it most.
"""

from collections.abc import Sequence

from app.library.tables import Page
from app.tutor.methods.framing import Framing
from app.tutor.methods.open.evidence import Excerpt
from models.messages import Message, Vectors

NOT_COVERED = "The book does not cover this."

_INSTRUCTIONS = (
    "You are a tutor, helping a student with a book. Excerpts from the book come with each question. "
    "Give the answer first, and then explain it in your own words, using the book's facts, terms and reasons. "
    "If the student assumes something that the book contradicts, say so and give the book's view. "
    "Never invent facts, and never repeat the question."
)


def opening(*book: str | Vectors) -> tuple[Message, ...]:
    return (Message("system", (_INSTRUCTIONS, "\n\nThe book:\n", *book) if book else (_INSTRUCTIONS,)),)


def page_text(page: Page) -> str:
    return f"\n[Page {page.label}]\n{page.text}\n" if page.text else ""


def past_turn(question: str, answer: str) -> list[Message]:
    return [Message.of("user", question), Message.of("assistant", answer)]


def shown(excerpt: Excerpt) -> str:
    return f"[Page {excerpt.label}{f', {excerpt.title}' if excerpt.title else ''}]\n{excerpt.text}"


def request(excerpts: Sequence[str], words: str, *, asked_again: bool = False) -> list[Message]:
    """`excerpts` come best first, and the best is put nearest to the request.

    If they will be `asked_again` in other words, they are a part of their own, which the decoder keeps.
    """
    quoted = "Excerpts from the book:\n\n" + "\n\n".join(reversed(excerpts)) + "\n\n" if excerpts else ""
    return [Message.of("user", quoted, words) if asked_again else Message.of("user", quoted + words)]


def answer(question: str, words: int) -> str:
    return (
        f"Question: {question}\n\n"
        f"Answer the question directly, then explain, with the relevant details from the book. "
        f"Use at most {words} words."
    )


def simply(question: str, words: int) -> str:
    return (
        f"Question: {question}\n\n"
        f"Explain this in plain, simple words, as to a beginner, keeping to the book's facts. "
        f"Use at most {words} words."
    )


def about(selected: str) -> str:
    return f"The student is asking about these words of the book:\n“{selected}”\n\n"


def meaning(question: str, in_full: str) -> str:
    return f"{question} (That is: {in_full})"


IF_NOT_COVERED = f" If the book does not deal with this subject, reply only: {NOT_COVERED}"
NOTHING_FOUND = "A search of the book found nothing on the next question.\n\n"
IN_THEIR_LANGUAGE = " Write in the language of the question."


def choose(choice: str) -> str:
    return f"Question: {choice}\n\nAnswer with the letter of the right option."


def choose_and_explain(choice: str) -> str:
    return (
        f"Question: {choice}\n\n"
        "Begin with the letter and the words of the right option. Then explain why, in two or three sentences."
    )


def covered(question: str) -> str:
    return f"Question: {question}\n\nDoes the book deal with the subject of this question? Answer Yes or No."


def translate(question: str) -> str:
    return f"Translate this question into English. Do not answer it.\n\n{question}"


def short_answer(question: str) -> str:
    return f"Question: {question}\n\nGive only the answer, in a few words."


def hint(question: str, step: int) -> str:
    ways = (
        "Name the idea that they need to think about, and ask them one guiding question.",
        "They are still stuck. Tell them the first step of the reasoning, and ask what follows from it.",
    )
    return (
        f"A student is working on this question: {question}\n\n"
        f"Give a hint in two short sentences. Do not give the answer. {ways[step]}"
    )


def quiz(fact: str) -> str:
    return f"Write one short quiz question that tests this fact, without giving its answer:\n{fact}"


def mark(question: str, reply: str) -> str:
    return (
        f"Quiz question: {question}\nThe student's answer: {reply}\n\n"
        "Give the book's answer to the quiz question. Then say kindly whether the student's answer agrees with it."
    )


def overview(title: str, *, simply: bool) -> str:
    return (
        f"These excerpts are from {title}. In two {'simple ' * simply}sentences, give an overview of what it is "
        "about as a whole."
    )


def summary(sentences: int, *, simply: bool) -> str:
    return (
        f"Summarise the main points of this text in {sentences} {'simple ' * simply}sentences of prose. "
        "State the points themselves, with no introduction."
    )


FRAMING = Framing(
    opening,
    page_text,
    past_turn,
    bare_request=lambda question: request([], answer(question, 100))[0],
    answer_tokens=500,
    page_markup_tokens=8,
    most_reserve_tokens=4096,
    unfit_for_adapters="it was trained behind the guided method's prompt; see BOOKWARM_TUTORING",
)
