import pytest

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
