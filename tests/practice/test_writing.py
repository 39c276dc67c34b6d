import numpy as np
import pytest

from app.books.keys import NO_KEYS
from app.books.spans import Span
from app.practice.writing.cards import MIXED, Cards
from tests import primer


class Letters:
    """Texts are alike if they have the same letters."""

    def embed(self, texts):
        counts = np.array([[text.count(letter) for letter in "abcdefghijklmnopqrstuvwxyz"] for text in texts])
        return counts / np.linalg.norm(counts, axis=1, keepdims=True)


def cards(kinds, count=20, had=(), texts=primer.TEXTS):
    offer = Cards(primer.loaded(texts), Span(range(1, len(texts) + 1)), Letters(), had, NO_KEYS)
    return offer.on_main_ideas(kinds, count)


def test_each_chapter_s_best_term_comes_before_any_s_second():
    assert [(card.prompt, card.expected) for card in cards(["question"], 2)] == [
        ("Which term means “the stretchy protein of wheat that traps gas”?", "gluten"),
        ("Which term means “the sudden swelling of a loaf in its first minutes of baking”?", "oven spring"),
    ]


def test_reasons_are_asked_for_as_the_book_gives_them():
    assert {(card.prompt, card.expected) for card in cards(["explain"], 2)} == {
        ("Explain why dough rises in a warm room.", "yeast gives off carbon dioxide"),
        ("Explain why a crust turns brown.", "sugars react with proteins in the heat"),
    }


def test_wrong_options_are_other_terms_of_the_book():
    names, choices = {term.name for term in primer.loaded().glossary}, cards(["choice"])
    assert len(choices) == len(names)
    assert all(card.expected in card.options and len(names & set(card.options)) == 4 for card in choices)


def test_no_idea_is_asked_twice_in_any_form():
    first = cards(MIXED, 4)
    both = first + cards(MIXED, had=first)
    assert len({card.citation.quote for card in both}) == len(both) == 9


@pytest.mark.parametrize(
    "sentence",
    [
        "This is a mixture that bakers keep alive for many years.",
        "The result is a loaf with a very open and airy crumb.",
        "Rye is a good grain for a baker in a cold country.",
        "The class that the first line of the file makes is called Loaf.",
        "The second loaf is flat because the oven was far too cold.",
        "The long version is easier to read because its steps have names.",
        "It fails because the yeast has been killed by heat.",
        "That loaf is flat because the oven was far too cold.",
    ],
)
def test_what_needs_its_context_or_gives_an_opinion_is_not_asked(sentence):
    assert cards(MIXED, texts=[f"Rye, rye and a result, a result. {sentence}"]) == []


def test_glossary_entries_that_ran_together_in_print_are_parted():
    text = (
        "A bread knife cuts the crust of loaves, and a bread knife is long.\nKey Terms\n"
        "boule: a round shape for loaves bread knife: a blade with two parts: edge and back\n"
        "crumb: The inside. crust: The outside.\nrye – a dark grain spelt: an old wheat"
    )
    assert [(term.name, term.meaning) for term in primer.loaded([text]).glossary] == [
        ("boule", "a round shape for loaves"),
        ("bread knife", "a blade with two parts: edge and back"),
        ("crumb", "The inside."),
        ("crust", "The outside."),
        ("rye", "a dark grain"),
        ("spelt", "an old wheat"),
    ]


def test_a_colon_in_a_bracket_begins_no_entry():
    text = "Key Terms\nboule: a round shape for loaves (name origin: French for ball)\nrye: a dark grain"
    assert [term.name for term in primer.loaded([text]).glossary] == ["boule", "rye"]


@pytest.mark.parametrize(
    ("entry", "meaning"),
    [
        ("boule: a round shape for loaves (name origin: French for ball)", "a round shape for loaves"),
        ("boule: (also, miche) a round shape for loaves", "a round shape for loaves"),
        ("boule: a round shape for loaves; plural: boules", "a round shape for loaves"),
        ("DDT: desired dough temperature; the warmth a baker aims at", "the warmth a baker aims at"),
        ("yield: the weight f(x) of a baked batch", "the weight f(x) of a baked batch"),
        ("DDT: A rule of bakers, “Dough at the desired temperature.”", None),
        ("rye: a dark grain of the north barm: the froth on beer", None),
    ],
)
def test_a_meaning_is_no_aside_expansion_or_other_entry(entry, meaning):
    asked = [card.prompt for card in cards(["question"], texts=[f"Key Terms\n{entry}"])]
    assert asked == ([f"Which term means “{meaning}”?"] if meaning else [])
