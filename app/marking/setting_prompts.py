"""How the decoder is shown to set a question, and to answer one from a passage alone."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from app.books.runs import LEAD_IN, heading
from app.decoders.skills import Example, Skill
from app.index.words import terms

UNKNOWN = "unknown"
HAS_METHOD = "Question: Do the excerpts teach how to calculate a number, yes or no?"
_MOST_RECALLED = 3
_SUBJECT_WORDS = 6
_WORD = re.compile(r"\b[^\W\d_]{5,20}\b")


class Task(StrEnum):
    """Left to choose, a decoder always compares. So it is told which to do."""

    EXPLAIN = "Ask how or why, about the main point of these excerpts."
    DEFINE = "Ask what the most important term of these excerpts means."
    CALCULATE = "State their method. Then invent a few small numbers, and ask for one calculation by it."
    APPLY = (
        "State their general lesson. Then invent a concrete case of it, and ask what follows in that case."
    )
    COMPARE = "State their general lesson. Then ask how two things in it differ in one respect."


def setting(passage: str, task: Task, asked: Sequence[str] = (), language: str = "") -> str:
    """What follows the passage. Unless its subject is named afresh, a decoder drifts to the examples'."""
    words = Counter(word for word in _WORD.findall(passage.removeprefix(LEAD_IN).lower()) if terms(word))
    subject = ", ".join(word for word, _ in words.most_common(_SUBJECT_WORDS))
    recalled = "".join(f"Asked already, so not again: {question}\n" for question in asked[-_MOST_RECALLED:])
    return (
        f"These excerpts are about: {subject}\n{recalled}{task}{f' Write in {language}.' if language else ''}"
    )


def bearing_out(question: str, reply: str) -> str:
    return asking(
        f"A student was asked “{question}” and said “{reply}”. Do the excerpts bear that out, yes or no?"
    )


def agreeing(statement: str, subject: str, earlier: str) -> list[str]:
    """The same question twice. A pronoun may stand for the subject, or for something just before."""
    who = f"Writing about {subject}, a student" if subject else "A student"
    alone = f"{who} said “{statement}” Do the excerpts agree with that"
    after = f"After “{earlier}”, a student wrote “{statement}” Do the excerpts agree with this last sentence"
    return [asking(f"{each}, yes or no?") for each in ([alone, after] if earlier else [alone])]


def asking(question: str) -> str:
    return f"Question: {question}"


def _passage(label: str, title: str, words: str) -> str:
    return f"{LEAD_IN}{heading(label, title)}{words}\n\n"


def _set(passage: str, task: Task, question: str, answer: str, *asked: str, idea: str = "") -> Example:
    reply = f"Question: {question}\nAnswer: {answer}"
    return passage + setting(passage, task, asked), f"Idea: {idea}\n{reply}" if idea else reply


_SHADOW = _passage(
    "41",
    "Rain shadows",
    "Figure 3.2 shows the Orlesk range. Wind from the sea must rise to cross it, and rising air cools and "
    "drops its rain. It comes down the far side dry. The land there lies in a rain shadow.",
)
_TEMPO = _passage(
    "12",
    "Tempo",
    "Tempo is counted in beats a minute, so a piece lasts its number of beats divided by its tempo. Our "
    "march has 240 beats at a tempo of 120, and lasts 2 minutes.",
)
_GOODS = _passage(
    "88",
    "Related goods",
    "Substitutes can replace each other, so when one gets dearer, demand for the other rises. Complements "
    "are used together, like cars and petrol, so when one gets dearer, demand for the other falls.",
)
_PURISM = _passage(
    "7",
    "Old music",
    "Purism is the view that music should be played only on the instruments of its day. Marlow objects that "
    "we no longer have the ears of that day, so old instruments cannot give us the old experience.",
)
_HYDRATION = _passage(
    "23",
    "Hydration",
    "A dough's hydration is the weight of its water as a percentage of the weight of its flour. The "
    "spreadsheet has it as\nhyd = 100 * water / flour\nMy own loaves are at 72%. Wet dough has larger holes.",
)
_STOCK = _passage(
    "56",
    "Stock",
    "I make stock on Sundays. It must only simmer, since boiling breaks the fat into droplets that cloud "
    "it. Salt goes in last, because the water that steams away leaves its salt behind.",
)

_RULES = (
    "The student cannot see the excerpts, so the question makes sense by itself, and never mentions the "
    "book or its examples, figures, data or code. It asks one thing, and cannot be answered with yes or no. "
    "The answer follows from the excerpts, is not in the question, and has at most 15 words. "
    "Write in the language of the excerpts, unless you are told another."
)

CHECKING = Skill(
    f"Set one easy question on the excerpts, to see if a student has understood them. {_RULES}",
    (
        _set(
            _SHADOW,
            Task.EXPLAIN,
            "Why is the land behind a coastal mountain range dry?",
            "The air has dropped its rain while rising over the mountains.",
        ),
        _set(
            _HYDRATION,
            Task.DEFINE,
            "What does the hydration of a dough tell you?",
            "How much water it has for its weight of flour.",
        ),
        _set(
            _PURISM,
            Task.EXPLAIN,
            "Why does Marlow think that old instruments cannot give us the old experience?",
            "Our ears have changed.",
        ),
        _set(
            _GOODS,
            Task.DEFINE,
            "What makes two goods complements?",
            "They are used together.",
            "When a good gets dearer, what happens to demand for its substitute?",
        ),
        _set(_STOCK, Task.EXPLAIN, "Why should a stock not be boiled?", "Boiling makes it cloudy."),
    ),
)

APPLYING = Skill(
    f"Set one exam question that makes a student use what the excerpts teach. {_RULES} "
    "The answer to a calculation is its arithmetic, not worked out.",
    (
        _set(
            _SHADOW,
            Task.APPLY,
            "Ida's island has a high ridge, and its wind blows from the west. Which side will be driest?",
            "The east side.",
            idea="Land behind mountains gets little rain.",
        ),
        _set(
            _TEMPO,
            Task.CALCULATE,
            "A song has 270 beats and a tempo of 90. How many minutes does it last?",
            "270 / 90",
            idea="A piece lasts its beats divided by its tempo.",
        ),
        _set(
            _GOODS,
            Task.COMPARE,
            "When a related good gets dearer, how does demand differ for a substitute and a complement?",
            "It rises for a substitute, and falls for a complement.",
            idea="A price moves demand for substitutes and complements in opposite ways.",
        ),
        _set(
            _PURISM,
            Task.APPLY,
            "Ana plans to play Bach on a modern piano. What would a purist tell her to do?",
            "Use an instrument of Bach's day.",
            idea="Purism wants music played only on instruments of its day.",
        ),
        _set(
            _HYDRATION,
            Task.CALCULATE,
            "A dough has 500 g of flour and 300 g of water. What is its hydration, as a percentage?",
            "100 * 300 / 500",
            idea="Hydration is water as a percentage of flour.",
        ),
        _set(
            _STOCK,
            Task.APPLY,
            "Ben salts a stock to taste, and then simmers half of it away. What will be wrong with it?",
            "It will be too salty.",
            "A cook's stock has come out cloudy. What did she probably do?",
            idea="Water that steams away leaves its salt behind.",
        ),
    ),
)

ANSWERING = Skill(
    "Answer the question from the excerpts alone, in at most 15 words. You may apply what they say to a new "
    f"case. If they do not settle it, say {UNKNOWN}.",
    (
        (_GOODS + asking("Printers get dearer. What happens to the demand for ink?"), "It falls."),
        (_HYDRATION + HAS_METHOD, "yes"),
        (_SHADOW + asking("Which crops grow best in a rain shadow?"), UNKNOWN),
        (
            _PURISM + asking("Bo plays a lute to hear a song as its maker did. What would Marlow object?"),
            "Bo does not have the ears of that day.",
        ),
        (_SHADOW + HAS_METHOD, "no"),
        (_STOCK + asking("Why is a stock salted last?"), "Water steams away and leaves the salt behind."),
    ),
    (
        (_TEMPO + asking("In one word, what is counted in beats a minute?"), "tempo"),
        (_TEMPO + asking("Who invented the metronome?"), UNKNOWN),
    ),
)
