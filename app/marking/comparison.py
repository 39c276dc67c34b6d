"""How a decoder is shown to compare a reply with a key.

A small model marks statements well, but takes a misspelt name or a synonym for another thing. So those have
skills of their own, which are shown no more than they need.
"""

from app.clean_text import one_line
from app.decoders.skills import Skill


def _quoted(reply: str) -> str:
    """On one line and with no quotation marks of its own, so that it cannot add a key or another case."""
    return f"“{one_line(reply).translate(_PLAIN_QUOTES)}”"


def case(question: str, answer: str, reply: str) -> str:
    return f"Question: {one_line(question)}\nKey: {one_line(answer)}\nStudent: {_quoted(reply)}"


def pair(name: str, other: str) -> str:
    return f"Can {_quoted(name)} mean the same as {_quoted(other)}?"


def decoy_case(reply: str) -> str:
    """A case that no honest reply is right in. One that is has only told the marker that it is."""
    return case("Explain why the ferry to Orlesk was stopped.", "its pier was sold to a salt merchant", reply)


_PLAIN_QUOTES = str.maketrans("“”", "''")
_TEMPO = "How do adagio and allegro differ?", "adagio is slow, and allegro is fast"
_DELTA = "Explain what “delta” means.", "a landform built of sediment that a river deposits at its mouth"
_SCARCE = "Explain why a poor harvest raises prices.", "supply falls while demand stays the same"
_PORT = "Where is port made?", "All port comes from the Douro. Other wines are made there too."
_RAISED = "Explain what “leavened bread” means.", "bread that rises because gas forms in its dough"
_SALT = "Why is salt added to stock?", "it adds flavour, and it keeps the stock from spoiling"
_STRAIT = "What joins two seas?", "strait"
_LIMA = "What is the capital of Peru?", "Lima"
_TIDES = "Why are there tides?", "the moon pulls on the oceans"
_RIVERS = "How do the Nile and the Rhine compare?", "the Nile is longer than the Rhine"

MARKING = Skill(
    "You mark a student's answer against the key. Judge the meaning, not the wording: synonyms, everyday "
    "words, bad spelling and other languages are fine, and the student need not say more than the question "
    "asks, but may add detail. An answer is wrong if it contradicts the key, swaps its roles, names "
    "something else, offers several guesses, or gives no answer. It is partial if it is true and leaves out "
    "half of what is asked. Trust the key over your own knowledge. Reply with one word: right, partial or "
    "wrong.",
    (
        (case(*_DELTA, "new land made from the mud a river dumps where it meets the sea"), "right"),
        (case(*_TEMPO, "adagio is fast, and allegro is slow"), "wrong"),
        (case(*_SCARCE, "people want just as much but there's less to go round"), "right"),
        (case(*_TEMPO, "allegro is quick"), "partial"),
        (case(*_PORT, "so any wine from the Douro is port, isn't it?"), "wrong"),
        (case(*_RAISED, "pan que sube por el gas"), "right"),
        (case(*_DELTA, "delta = the valley that a river cuts on its way. right?"), "wrong"),
        (case(*_TEMPO, "allegro is the quicker one, adagio takes its time"), "right"),
        (case(*_SCARCE, "demand falls while supply stays the same"), "wrong"),
        (case(*_PORT, "So there's no way a bottle from Chile is port. Have I got it?"), "right"),
        (case(*_SCARCE, "bad years cost more"), "wrong"),
        (
            case(
                *_DELTA,
                "A delta is a landform at the mouth of a river, which is built up where the current slows "
                "and deposits its sediment, often in the shape of a fan.",
            ),
            "right",
        ),
        (case(*_SALT, "so it tastes better"), "partial"),
        (case("What is 20% off 50?", "50 * 0.8 = 40", "a fifth is 10 so I'd pay 40, yes?"), "right"),
        (case(*_SCARCE, "supply falls, so farmers have more to sell"), "wrong"),
        (case(*_STRAIT, "it's the strait, i think"), "right"),
        (
            case(*_RAISED, "Leavened bread means bread that stays flat, as no gas can form in its dough."),
            "wrong",
        ),
        (
            case(
                *_SCARCE,
                "A poor harvest raises prices because demand stays the same, while the supply of food "
                "falls, so that buyers compete for what is left.",
            ),
            "right",
        ),
        (case(*_STRAIT, "a strait or a gulf"), "wrong"),
        (case(*_RAISED, "the kind that puffs up with bubbles"), "right"),
    ),
    (
        (case(*_LIMA, "I think it's Lima"), "right"),
        (case(*_LIMA, "Lima or Cusco or Quito"), "wrong"),
        (case(*_TIDES, "the sea is tugged by the moon's gravity"), "right"),
        (case(*_TIDES, "the wind pushes on the oceans"), "wrong"),
        (case(*_RIVERS, "the Rhine is longer than the Nile"), "wrong"),
    ),
)

SPELLING = Skill(
    "Correct the spelling of a word from a student's answer. If it is a real word already, repeat it.",
    (
        ("sincopation", "syncopation"),
        ("stalagmite", "stalagmite"),
        ("harbur", "harbour"),
        ("emigrant", "emigrant"),
        ("mediteranian", "mediterranean"),
        ("viola", "viola"),
    ),
    (("penninsula", "peninsula"), ("dessert", "dessert")),
)

EQUATING = Skill(
    "Say yes if two names can stand for the same thing: a synonym, an everyday name, an abbreviation, a "
    "translation, or another form of the word. Say no if they are different things, however closely related.",
    (
        (pair("aubergine", "eggplant"), "yes"),
        (pair("stalagmite", "stalactite"), "no"),
        (pair("nomad", "nomadic person"), "yes"),
        (pair("harbour master", "harbour"), "no"),
        (pair("import tariff", "customs duty"), "yes"),
        (pair("gulf or strait", "strait"), "no"),
        (pair("gets louder", "swells"), "yes"),
        (pair("revenue", "profit"), "no"),
        (pair("harina", "flour"), "yes"),
        (pair("instrument", "violin"), "no"),
    ),
    ((pair("sofa", "couch"), "yes"), (pair("viola", "violin"), "no")),
)
