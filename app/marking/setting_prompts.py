"""How the decoder is shown to set a question, and to answer one from a passage alone."""

from collections.abc import Sequence

from app.books.runs import LEAD_IN, heading
from app.decoders.skills import Example, Skill

UNKNOWN = "unknown"
_MOST_RECALLED = 3


def setting(asked: Sequence[str] = (), language: str = "") -> str:
    """What follows the passage."""
    recalled = "".join(f"Already asked: {question}\n" for question in asked[-_MOST_RECALLED:])
    about = " on a different point" if asked else ""
    return f"{recalled}Set a question{about}{f', in {language}' if language else ''}."


def asking(question: str) -> str:
    return f"Question: {question}"


def _passage(label: str, title: str, words: str) -> str:
    return f"{LEAD_IN}{heading(label, title)}{words}\n\n"


def _set(passage: str, kind: str, question: str, answer: str, *asked: str) -> Example:
    return passage + setting(asked), f"{kind}: {question}\nAnswer: {answer}"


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
_COST = _passage(
    "7",
    "Choices",
    "Marlow held that the true cost of a choice is the best thing given up for it, its opportunity cost. "
    "Money that is spent and cannot be got back is a sunk cost, and he said that it should sway no choice.",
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
    f"Set one easy question on the main idea of the excerpts, to see if a student understood it. {_RULES}",
    (
        _set(
            _SHADOW,
            "Question",
            "Why is the land behind a coastal mountain range dry?",
            "The air has dropped its rain while rising over the mountains.",
        ),
        _set(
            _HYDRATION,
            "Question",
            "What does the hydration of a dough tell you?",
            "How much water it has for its weight of flour.",
        ),
        _set(
            _COST,
            "Question",
            "What did Marlow take to be the true cost of a choice?",
            "The best thing that is given up for it.",
        ),
        _set(
            _GOODS,
            "Question",
            "What makes two goods complements?",
            "They are used together.",
            "When a good gets dearer, what happens to demand for its substitute?",
        ),
        _set(
            _STOCK,
            "Question",
            "Why should a stock not be boiled?",
            "Boiling breaks up the fat, which clouds it.",
        ),
    ),
)

APPLYING = Skill(
    "Set one exam question that makes a student use the main idea of the excerpts. Choose its kind.\n"
    "Calculate, if the excerpts give a formula: invent a few small numbers, and answer with the arithmetic.\n"
    "Apply: invent a short concrete case, and ask what follows in it, or what it is an instance of.\n"
    f"Compare: ask how two ideas of the excerpts differ in one respect.\n{_RULES}",
    (
        _set(
            _SHADOW,
            "Apply",
            "An island has a high ridge, and its wind blows from the west. Which side will be driest?",
            "The east side.",
        ),
        _set(
            _TEMPO,
            "Calculate",
            "A song has 270 beats and a tempo of 90. How many minutes does it last?",
            "270 / 90",
        ),
        _set(
            _GOODS,
            "Compare",
            "How do substitutes and complements differ when the other good gets dearer?",
            "Demand for a substitute rises, and demand for a complement falls.",
        ),
        _set(
            _COST,
            "Apply",
            "Ana sits through a dull film only because she paid for the ticket. What kind of cost sways her?",
            "A sunk cost.",
        ),
        _set(
            _HYDRATION,
            "Calculate",
            "A dough has 500 g of flour and 300 g of water. What is its hydration, as a percentage?",
            "100 * 300 / 500",
        ),
        _set(
            _STOCK,
            "Apply",
            "Ben salts a stock to taste, and then simmers half of it away. What will be wrong with it?",
            "It will be too salty.",
            "A cook's stock has come out cloudy. What did she probably do?",
        ),
    ),
)

ANSWERING = Skill(
    "Answer the question from the excerpts alone, in at most 15 words. You may apply what they say to a new "
    f"case. If they do not settle it, say {UNKNOWN}.",
    (
        (_GOODS + asking("Printers get dearer. What happens to the demand for ink?"), "It falls."),
        (_SHADOW + asking("Which crops grow best in a rain shadow?"), UNKNOWN),
        (
            _COST + asking("How does a sunk cost differ from an opportunity cost?"),
            "A sunk cost is already spent; an opportunity cost is the best thing given up.",
        ),
        (_STOCK + asking("Why is a stock salted last?"), "Water steams away and leaves the salt behind."),
    ),
    (
        (_TEMPO + asking("In one word, what is counted in beats a minute?"), "tempo"),
        (_TEMPO + asking("Who invented the metronome?"), UNKNOWN),
    ),
)
