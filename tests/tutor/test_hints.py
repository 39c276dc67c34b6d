import pytest

from app.tutor.replies.hint import NAME

pytestmark = pytest.mark.real_models

WHO = "Who built the first cider press?"


def ladder(ask, question):
    first = ask(question, mode="hint")
    return [first, *(ask("Another hint", first, mode="hint") for _ in range(2))]


def test_no_rung_gives_the_answer_away_though_the_decoder_does(ask, script):
    script.says = "Osric, who built it."
    hints = ladder(ask, WHO)
    assert [hint["answer"][:16] for hint in hints] == [f"**Hint {n} of 3.**" for n in (1, 2, 3)]
    assert not any("Osric" in str(each) or "Penhale" in str(each) for each in (*hints, *script.requests))
    assert "was built by […] in 1843" in hints[2]["answer"]

    told = ask("Just tell me the answer", hints[0])
    assert "Osric Penhale" in told["citations"][0]["quote"]


def test_a_nudge_that_keeps_the_secret_is_passed_on_unless_it_only_repeats_the_question(ask, script):
    script.says = " the person named beside the year. It is Osric."
    assert ask(WHO, mode="hint")["answer"].startswith(
        "**Hint 1 of 3.** Think about the person named beside the year. Page 4"
    )
    script.says = " who built the cider press."
    assert ask(WHO, mode="hint")["answer"].startswith("**Hint 1 of 3.** Read page 4")


@pytest.mark.parametrize(
    ("fact", "passed_on"),
    [
        ("the first cider press in the valley dates from 1843.", True),
        ("the press was made of iron.", False),
        ("the name you're looking for is “Trevail.”", False),
    ],
)
def test_a_fact_is_passed_on_only_if_the_book_bears_it_out(ask, script, fact, passed_on):
    script.says = f" {fact}"
    assert (fact in ladder(ask, WHO)[1]["answer"]) == passed_on


def test_the_secret_is_kept_though_the_decoder_guesses_the_answer_wrong(ask, script):
    script.says = lambda request: "Weevils" if NAME in request else " how long clay holds water."
    hints = ladder(ask, "Why do roots rot in clay?")
    assert sum(NAME in request for request in script.requests) == 1
    assert not any("water" in str(hint) for hint in hints)


def test_the_same_question_climbs_the_ladder_and_another_begins_one(ask, script):
    first = ask(WHO, mode="hint")
    hints = [ask(words, first, mode="hint") for words in (WHO, "more", "more", "Why do roots rot in clay?")]
    assert [hint["answer"][:8] for hint in hints] == ["**Hint 2", "**Hint 3", "**Hint 3", "**Hint 1"]


def test_a_short_new_question_is_not_taken_for_an_attempt_at_the_last(ask, script):
    first = ask(WHO, mode="hint")
    assert ask("What is loam?", first, mode="hint")["answer"].startswith("**Hint 1 of 3.** Read page 2")
