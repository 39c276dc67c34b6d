"""A made-up primer that defines its terms, gives reasons, and has glossaries and exercises."""

from tests import books
from tests.indexes import book_of

TEXTS = [
    "Chapter 1\nDough\n"
    "Bread begins with flour and water. A starter is a culture of wild yeast that a baker keeps alive.\n"
    "The baker feeds the starter daily, and a young starter smells sweet.\n"
    "Dough rises in a warm room because yeast gives off carbon dioxide.\n"
    "Kneading builds gluten, and gluten holds the gas. Strong flour has much gluten.",
    "Exercises\n"
    "1. Why is strong flour chosen for bread?\n"
    "2. Which of these traps gas?\na. salt\nb. gluten\nc. water\n"
    "Glossary\n"
    "autolyse: a rest given to flour and water before any salt is added.\n"
    "crumb: the pattern of holes inside a baked loaf.\n"
    "gluten: the stretchy protein of wheat that traps gas.\n"
    "hydration: the weight of water as a share of the weight of flour.\n"
    "proofing (final rise): the last swelling of shaped dough.",
    "Chapter 2\nOvens\n"
    "The sudden swelling of a loaf in its first minutes of baking is called oven spring.\n"
    "A crust turns brown because sugars react with proteins in the heat.\n"
    "The first steam oven in the town was built by Osric Penhale in 1843.",
]
OUTLINE = [("Dough", 1, 1), ("Ovens", 1, 3)]
PDF = books.pdf(TEXTS, title="A Baker's Primer", outline=OUTLINE)


def loaded(texts=TEXTS):
    return book_of("A Baker's Primer", texts, OUTLINE if texts is TEXTS else [])


ANSWERS = {
    "culture": "starter",
    "rest": "autolyse",
    "holes": "crumb",
    "protein": "gluten",
    "share": "hydration",
}


def answer_to(prompt):
    return next((answer for clue, answer in ANSWERS.items() if clue in prompt), "")
