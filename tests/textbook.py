"""A made-up textbook, with what real ones have: lists, a table, code, figures and exercises."""

from tests import books
from tests.indexes import book_of

TEXTS = [
    "An Orchard Handbook\nby Wenna Trevail",
    "Chapter 1\nSoil\n"
    "Apple trees grow best in loam, because loam drains well and still holds food.\n"
    "A grower tests three things before planting:\n"
    "• the depth of the topsoil\n• the acidity of the ground\n• the fall of the land\n"
    "Clay holds water for too long, so roots rot in it.\n"
    "Figure 1.1. A spade of loam beside a spade of clay.\n"
    "Exercises\n"
    "1.1. Why do roots rot in clay?\n"
    "1.2. A field has nine inches of topsoil. Decide whether to plant it.",
    "Chapter 2\nPruning\n"
    "Winter pruning makes a tree grow strongly. Summer pruning slows it down.\n"
    "Table 2.1. Yields in bushels\nVariety Young Mature\nRusset 2 11\nPippin 3 14\n"
    "The yield of a row is found like this:\ntotal = sum(trees)\nprint(total)\n"
    "This adds up every tree in the row.",
    "Chapter 3\nHarvest\n"
    "The first cider press in the valley was built by Osric Penhale in 1843. "
    "Pears are picked while they are still hard. A sum is the result of adding numbers. "
    "Pears are stored in straw until they are soft.",
]
OUTLINE = [("Soil", 1, 2), ("Pruning", 1, 3), ("Harvest", 1, 4)]
PDF = books.pdf(TEXTS, title="An Orchard Handbook", outline=OUTLINE)


def loaded():
    return book_of("An Orchard Handbook", TEXTS, OUTLINE)
