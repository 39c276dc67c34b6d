import pytest

from app.tutor.query.pasted import gapped_in

PEARS = "Pears are stored in ____."


@pytest.mark.parametrize(
    "typed",
    [
        f'What fills the blank? "{PEARS}"',
        f"Fill in the blanks\n{PEARS}",
        f"complete this sentence: “{PEARS}”",
        f"Give the missing word. {PEARS}",
    ],
)
def test_the_instruction_is_no_part_of_the_sentence(typed):
    assert gapped_in(typed) == PEARS


@pytest.mark.parametrize(
    "typed",
    [
        PEARS,
        "___ is the best soil",
        "Roots rot in water-_____ clay.",
        "The gap between rows lets in light. It should be ____ wide.",
        "Trees complete their growth in autumn. Then they ____.",
    ],
)
def test_whatever_else_stands_around_the_blank_is_kept(typed):
    assert gapped_in(typed) == typed


@pytest.mark.parametrize(
    "typed",
    [
        "What does __init__ do?",
        "Is a___b a valid name?",
        "Why do roots rot? ________",
        "Explain pruning.\n________\n________",
        "Why do roots rot?\nAnswer: ______",
        "How do I fill in the blank cells?",
    ],
)
def test_code_and_a_worksheets_room_to_answer_are_no_blanks(typed):
    assert gapped_in(typed) == ""
