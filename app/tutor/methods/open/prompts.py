"""The open method's words.

The opening is the same for every path, mode and learner, so that it is cached. What differs from one
request to the next stands last, after the excerpts, where a decoder heeds it most.
"""

from collections.abc import Sequence

from app.library.tables import Page
from app.tutor.methods.framing import Framing
from app.tutor.methods.open.evidence import Excerpt
from app.tutor.methods.skeleton import Skeleton
from models.messages import Message, Vectors

NOT_COVERED = "The book does not cover this."
IF_NOT_COVERED = f" If the book does not deal with this subject, reply only: {NOT_COVERED}"

_INSTRUCTIONS = (
    "You are a tutor, helping a student with a book. Excerpts from the book come with each question. "
    "Give the answer first, and then explain it in your own words, using the book's facts, terms and "
    "reasons. If the student assumes something that the book contradicts, say so and give the book's "
    "view. Never invent facts, and never repeat the question."
)

# What is to be done with a question.
EXPLAIN = (
    "If the question assumes something that the book says is not so, correct that first. Otherwise open "
    "with the answer. Go on to each reason, step or detail that the book gives, and say nothing twice."
)
ENUMERATE = "List every one that the book gives, each with a few words of explanation."
SURVEY = (
    "The excerpts are from all over the book, in its order. Go through all of them. Give a list with one "
    "short line for each different thing that answers the question, with the book's names and figures."
)
EXPLAIN_FULLY = (
    "Give the answer first, then explain it fully, with the reasons, terms and examples that the book gives."
)
STATE = "Give the book's answer, in one or two sentences."
FILL = "Write this sentence out with the blank filled in, as the book has it."
STATE_EACH = "Give the book's answer to each question."
SIMPLIFY = "Explain this in a few short sentences of plain words, as to a beginner. Keep to the book's facts."
RECONSIDER = "This is about your last answer. Check it against the excerpts, and reply briefly."
UNFOLD = "Say in a few sentences what that passage says or asks, and which ideas of the book help with it."
COMPARE = "Say what each part is about. Then say what they have in common, and how they differ."
CHOOSE = "Answer with the letter of the right option."
JUSTIFY = (
    "Begin with the letter and the words of the right option. Then explain why, in two or three sentences."
)
MUSE = "Answer in one sentence, from the excerpts."
CORRECT = "The question assumes something that the book contradicts. Say what the book holds, and why."
PROBE = f"Answer in one sentence, from the book.{IF_NOT_COVERED}"
RECALL = "There are no excerpts this time. Answer from what you know, and explain fully."
NAME = "Give only the answer, in a few words."

# A teacher's level. The lowest is met by asking for plain words.
LEVELS = {
    "secondary": " Write for a student of fifteen, and explain any technical term that you use.",
    "university": " Write for a university student, with the book's technical terms and full detail.",
}

# How a decoder in this process is made to go on.
CHOSEN = "Answer:"
BECAUSE = "\n\nThe book explains that"
BECAUSE_UNAIDED = "\n\nThis is because"
ON_CHECKING = "The book says that"
IN_FACT = "In fact, the book says that"

# For each rung of the ladder that the decoder writes: what is asked of it, and the words that it begins with.
HINTS = (
    ("Give the student a hint: one sentence on what to think about. Do not give the answer.", "Think about"),
    ("Tell the student one fact that leads towards the answer. Do not give the answer.", "Remember that"),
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
    return [Message("user", (quoted, words) if asked_again else (quoted + words,), len(quoted))]


def asking(question: str, task: str, likely: str = "") -> str:
    pointer = f"\nLikely answer: {likely}" if likely else ""
    return f"Question: {question}{pointer}\n\n{task}"


def noting(label: str, words: str) -> str:
    """What goes before a question."""
    return f"{label}: {words}\n\n" if words else ""


def meaning(question: str, in_full: str) -> str:
    return f"{question} (That is: {in_full})"


def restate(answer: str) -> str:
    return f"Say this again in two or three short, simple sentences, as to a child of ten:\n{answer}"


def at_most(words: int) -> str:
    return f" Use at most {words} words."


def in_language(name: str) -> str:
    return f" Write your answer in {name}."


def translate(question: str) -> str:
    return f"Translate this question into English. Do not answer it.\n\n{question}"


def name_language(question: str) -> str:
    return f"Which language is this?\n\n{question}"


def quiz(fact: str) -> str:
    return f"Write one short quiz question that tests this fact, without giving its answer:\n{fact}"


def mark(question: str, reply: str) -> str:
    return (
        f"Quiz question: {question}\nMy answer: {reply}\n\n"
        "Tell me whether my answer is right, partly right or wrong. Then give the book's answer, briefly."
    )


def overview(title: str, *, simply: bool) -> str:
    return f"In two {'simple ' * simply}sentences, give an overview of {title} as a whole."


def summary(sentences: int, *, simply: bool) -> str:
    return (
        f"Summarise the main points of this text in {sentences} {'simple ' * simply}sentences of prose. "
        "State the points themselves, with no introduction."
    )


def whole_summary(title: str, *, simply: bool) -> str:
    return (
        f"Summarise {title} in one paragraph of {'simple ' * simply}prose. "
        "Open with a sentence that says what it is about, then give its main points in order."
    )


FRAMING = Framing(
    "open",
    opening,
    page_text,
    past_turn,
    bare_request=lambda question: request([], asking(question, EXPLAIN))[0],
    fact_request=lambda excerpts, question: request(excerpts, asking(question, STATE))[0],
    answer_tokens=500,
    page_markup_tokens=8,
    most_reserve_tokens=2048,
    bookless_tasks=("summary", "quiz"),
    skeleton=Skeleton(page="[{}]", heading="\n# {}\n"),
)
