import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.index.book_index import Sentence
from app.tutor.replies.secret import Secret


@pytest.mark.parametrize(
    ("answer", "words", "gives_away"),
    [
        ("mitochondria", "A mitochondrion does.", True),
        ("the nucleus", "Think of nuclei.", True),
        ("bacterium", "Bacteria do.", True),
        ("chloroplast", "Think of chlorine.", False),
        ("1234567", "It is not 1234568.", False),
    ],
)
def test_another_form_of_the_answer_gives_it_away(answer, words, gives_away):
    assert Secret(answer, "Which is it?").is_given_away_by(words) == gives_away


def test_an_answer_of_many_words_leaves_one_gap():
    secret = Secret("yeast in a paste of flour", "What is a levain?")
    sentence = "A levain is yeast in a paste of flour and it keeps well, as flour does."
    assert secret.struck_from(sentence, "_") == "A levain is _ and it keeps well, as _ does."


def lead_of(words, answer, question="How much?"):
    lead = Secret(answer, question).lead(Sentence(1, 0, len(words), "1", words))
    assert lead is None or words[lead.start : lead.end] == lead.text
    return lead and lead.text


@pytest.mark.parametrize(
    ("words", "answer", "lead"),
    [
        ("Of it, 5,000 hectares (12,000 acres) are under old vines.", "5,000", "are under old vines."),
        ("It is rye (also sold as black flour) that sours.", "black", None),
        ("Rye makes the darkest loaves, spelt the lightest.", "spelt", "Rye makes the darkest loaves"),
        ("In a spelt loaf, the crumb is close; rye's is not.", "spelt", "the crumb is close"),
        ("Loaves are baked from rye or spelt.", "spelt", "Loaves are baked from rye"),
        ("Barley is, as it were, the malt.", "barley malt", None),
    ],
)
def test_the_words_to_look_for_are_a_phrase_and_no_fragment(words, answer, lead):
    assert lead_of(words, answer) == lead


@pytest.mark.parametrize(
    ("words", "answer", "gapped"),
    [
        ("Proofing (final rise) takes an hour.", "proofing", "_ takes an hour."),
        ("It covers 40 square miles (104 km) of moor.", "40", "It covers _ square miles _ of moor."),
        ("Rye (a dark grain) came from Osric.", "Osric", "Rye (a dark grain) came from _"),
    ],
)
def test_brackets_that_say_the_answer_again_go_with_it(words, answer, gapped):
    assert Secret(answer, "Which is it?").struck_from(words, "_") == gapped


@given(
    st.lists(st.sampled_from(["rye", "(spelt", "flour)", "loaves,", "of", "barley", "(malt)"]), max_size=14)
)
def test_a_lead_keeps_the_secret_and_has_whole_brackets(words):
    lead = lead_of(" ".join(words), "spelt") or ""
    assert "spelt" not in lead
    assert lead.count("(") == lead.count(")")
