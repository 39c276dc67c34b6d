import asyncio
from dataclasses import dataclass, replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.books.keys import ClosedKeys, Key
from app.index.book_index import Sentence
from app.index.words import terms
from app.tutor.replies.held_back import guarded
from app.tutor.verify.review import Basis

NOWHERE = Sentence(1, 0, 0, "1", "")
NAME = Key("1", "Which term means “the organelle that makes ATP”?", "mitochondrion", [], NOWHERE)
REASON = Key("2", "Explain why a crust turns brown.", "sugars react with proteins in the heat", [], NOWHERE)
KEYS = ClosedKeys([NAME, REASON])


@pytest.mark.parametrize(
    ("asked", "words", "gives_away"),
    [
        ("", "Mitochondria make ATP.", True),
        ("", "A liver cell has many mitochondria.", False),
        ("", "Some organelles make ATP.", False),
        ("What makes ATP?", "A liver cell has many mitochondria.", True),
        ("What is a mitochondrion?", "It is an organelle.", True),
        ("Is a mitochondrion an organelle?", "Read about the cell.", False),
        ("Why does a mitochondrion need ATP?", "A mitochondrion needs ATP because of this.", False),
        ("", "In the heat, sugars react with proteins.", True),
        ("", "A crust needs heat.", False),
        ("Why does a crust turn brown?", "Think of sugars.", True),
    ],
)
def test_a_key_is_given_away_when_its_answer_meets_its_clues(asked, words, gives_away):
    assert KEYS.given_away_by(words, asked) == gives_away


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("help me: which organelle makes ATP", NAME),
        ("why is a crust brown?", REASON),
        ("What is ATP?", None),
        ("Which organelle uses ATP?", None),
    ],
)
def test_a_set_exercise_is_known_in_nearly_its_own_words(question, key):
    assert KEYS.asked_by(set(terms(question))) == key


def test_to_name_the_right_one_of_the_learner_s_own_options_gives_it_away():
    keys = ClosedKeys([replace(NAME, options=["mitochondrion", "nucleus"])])
    pasted = f"{NAME.prompt} A. mitochondrion B. nucleus"
    told = [keys.given_away_by(words, pasted) for words in ("Try the mitochondrion.", "Think of ATP.")]
    assert told == [True, False]


@dataclass
class Pieces:
    pieces: list

    async def write(self, _writer):
        for piece in [Basis(), *self.pieces]:
            yield piece


def written(pieces):
    async def write():
        return [item async for item in guarded(Pieces(pieces), KEYS).write(None)]

    return "".join(item for item in asyncio.run(write()) if isinstance(item, str))


@given(st.sets(st.integers(0, 120)))
def test_the_same_sentences_are_dropped_however_the_stream_is_cut(cuts):
    said = "All cells need energy. Mitochondria make the ATP.\n\nLeaves catch the light. Roots take up water."
    pieces = [said[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    assert written(pieces) == "All cells need energy. \n\nLeaves catch the light. Roots take up water."


def test_a_reply_that_is_all_held_back_says_so():
    assert written(["Mitochondria ", "make ATP."]) == KEYS.note
