import asyncio
from dataclasses import replace

import pytest

from app.decoders.absent import AbsentDecoder
from app.decoders.skills import Prompter
from app.marking.marker import Key
from app.marking.setting import fault_in, question_on
from app.marking.setting_prompts import APPLYING, CHECKING, Task
from tests.marking.author import Author, Trusting

PASSAGE = [
    "[Page 4, Kilns]\nA kiln must be heated slowly. Wet clay cracks, since its water turns to steam.\n",
    "Shrinkage is the length that a pot loses, as a share of its wet length.\n\n",
]
CRACKS = "Ida fires a jug that is still damp. What will happen to it?", "It cracks"
SHARE = "What is a pot's shrinkage a share of?", "Its wet length"
TILE = "A tile of 20 cm dries to 17 cm. What is its shrinkage?"
TILE_WORKED = "Method: Divide the loss by the wet length.\nloss = 20 - 17\nshrinkage = loss / 20"


def set_by(author, **options):
    return asyncio.run(question_on(PASSAGE, Trusting(author), **options))


def test_a_question_is_kept_when_a_reader_who_lacks_the_key_finds_it():
    author = Author({"kiln": [CRACKS]})
    assert set_by(author) == Key(*CRACKS, "Wet clay cracks, since its water turns to steam.")
    assert author.readings == ["".join([*PASSAGE, f"Question: {CRACKS[0]}"])]


@pytest.mark.parametrize("second_pass", ["It melts", "unknown", ""])
def test_any_other_is_dropped_and_there_is_one_more_try(second_pass):
    assert set_by(Author({"kiln": [CRACKS, SHARE]}, {CRACKS[0]: second_pass})).question == SHARE[0]
    author = Author({"kiln": [CRACKS, SHARE]}, {CRACKS[0]: second_pass, SHARE[0]: second_pass})
    assert (set_by(author), len(author.settings)) == (None, 2)


def test_a_lesson_s_question_is_set_on_what_was_taught_and_answered_from_the_book():
    taught = "Fire a kiln slowly, or a damp pot cracks."
    author = Author({"kiln": [CRACKS]})
    assert set_by(author, taught=taught).question == CRACKS[0]
    [(_, setting)], [reading] = author.settings, author.readings
    assert (taught in setting, "Shrinkage" in setting) == (True, False)
    assert (taught in reading, "Shrinkage" in reading) == (False, True)


@pytest.mark.parametrize("arithmetic", ["(20 - 17) / 20", "[20 - 17] / 20", "(20 - 17) / 20 = 0.18"])
def test_a_calculation_s_key_is_computed(arithmetic):
    key = set_by(Author({"kiln": [(TILE, arithmetic)]}, {TILE: TILE_WORKED}))
    assert (key.answer, key.quote[:9]) == ("0.15", "Shrinkage")


@pytest.mark.parametrize(("arithmetic", "working"), [("(20 - 17) / 17", TILE_WORKED), ("0.15", "None")])
def test_a_calculation_is_dropped_unless_it_comes_out_the_same_when_worked_afresh(arithmetic, working):
    assert set_by(Author({"kiln": [(TILE, arithmetic)]}, {TILE: working})) is None


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("According to the passage, why does clay crack?", "Steam"),
        ("What does Figure 2.1 tell a potter?", "Heat slowly"),
        ("What does the code print?", "A warning"),
        ("Which of the following cracks wet clay?", "Steam"),
        ("What is the main idea?", "Heat slowly"),
        ("Why does wet clay crack? What prevents it?", "Steam"),
        ("Does wet clay crack in a kiln?", "Yes, it does"),
        ("What happens to clay that cracks in a kiln?", "The clay cracks"),
        ("Why does wet clay crack?", "Steam, " * 40),
        ("What is the shrinkage of these tiles:", "A tenth"),
        ("A tile of 20 cm dries to 17 cm. What has happened?", "It has lost 18 percent of its length"),
        ("Why does the third premise matter?", "Clay is wet"),
        ("Ida fires a damp jug. What will happen to it?", "It cracks"),
    ],
)
def test_some_are_unfair_on_their_face(question, answer):
    assert fault_in(Key(question, answer), [CRACKS[0]])
    assert not fault_in(Key(*SHARE), [CRACKS[0]])


@pytest.mark.parametrize(
    "draft",
    [
        ("What does the author advise?", "Slow heating"),
        ("A dough has 2 kg of flour and 1 kg of water. What is its hydration?", "100 * 1 / 2"),
        ("A chef burns a dish. How might he save it?", "With a sauce"),
        ("Which fuel is best for a kiln that bakes wet clay?", "Seasoned oak"),
    ],
)
def test_one_that_is_unfair_or_strays_from_the_passage_costs_no_second_pass(draft):
    author = Author({"kiln": [draft]})
    assert (set_by(author), author.readings) == (None, [])


def test_the_setter_is_told_the_level_the_language_and_what_was_asked():
    author = Author({"kiln": [CRACKS, SHARE]})
    set_by(author)
    assert set_by(author, avoid=[CRACKS[0]], easy=True, language="Welsh").question == SHARE[0]
    assert [(prefix, "in Welsh" in asked) for prefix, asked in author.settings] == [
        (APPLYING.prefix, False),
        (CHECKING.prefix, True),
    ]


def test_a_question_in_the_class_s_language_need_share_no_word_with_the_book():
    german = "Was geschieht mit einem Krug, der noch feucht ist, wenn man ihn brennt?", "Er bekommt Risse"
    assert set_by(Author({"kiln": [german]}), language="German").answer == german[1]


def test_a_statement_that_repeats_a_given_figure_is_no_calculation():
    draft = "A pot's shrinkage is 0.2. What does that mean?", "It loses 0.2 as a share of its wet length"
    assert set_by(Author({"kiln": [draft]})).answer == draft[1]


def test_a_question_that_runs_over_several_lines_is_not_kept_in_part():
    author = Author({"kiln": [("Why does this clay crack?\nIt is wet, and in a kiln.", "Steam")]})
    assert (set_by(author), author.readings) == (None, [])


def test_a_decoder_that_is_absent_or_fails_its_trials_sets_nothing():
    author = Author({"kiln": [CRACKS]})
    for decoder in (AbsentDecoder("There is no model."), author):
        assert asyncio.run(question_on(PASSAGE, Prompter(decoder))) is None
    assert author.settings == []


def test_a_question_from_another_passage_is_neither_shown_nor_repeated():
    author = Author({"kiln": [CRACKS]})
    assert set_by(author, unlike=[CRACKS[0]]) is None
    assert [CRACKS[0] in request for _, request in author.settings] == [False, False]


def test_a_passage_that_does_not_fit_gives_no_question():
    author = Author({"kiln": [CRACKS]})
    author.info = replace(author.info, ceiling_tokens=500)
    assert set_by(author) is None


@pytest.mark.parametrize(
    ("words", "asked", "tasks"),
    [
        ("We divide 3 cm by 20 cm, and get 0.15.", [], [Task.CALCULATE, Task.APPLY]),
        ("We divide 3 cm by 20 cm, and get 0.15.", ["Why?"], [Task.APPLY, Task.COMPARE]),
        ("The town had 3 kilns, then 20, and now has 15.", [], [Task.APPLY, Task.COMPARE]),
        ("Potters divide on this, in 1811 as in 1902 and 1950.", [], [Task.APPLY, Task.COMPARE]),
    ],
)
def test_a_calculation_is_tried_first_where_the_passage_teaches_one(words, asked, tasks):
    author = Author({})
    asyncio.run(question_on([words, "\n\n"], Trusting(author), avoid=asked))
    assert [request.splitlines()[-1] for _, request in author.settings] == tasks
