"""Lessons and quizzes through the API: their steps, their marks, and what they add to a learner's record."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.errors import DecoderError
from app.tutor.history.state import OpenQuestion
from app.tutor.replies import lesson, marked, setting
from app.tutor.replies.lesson import GOING_ON, TEACH, TEACH_AGAIN
from app.tutor.replies.sharing import SharedRuns
from app.tutor.schemas import Citation
from app.tutor.understanding.skills import WANTS_ANOTHER
from tests import books
from tests.skilled import Skilled
from tests.support import eventually

pytestmark = pytest.mark.real_models


@pytest.fixture
def tutor(api, monkeypatch):
    return Skilled(monkeypatch)


def learn(ask, **fields):
    return ask("Learn", task="lesson", scope={"pages": [2, 4]}, **fields)


def go_on(ask, after):
    return ask("Continue", after, task="continue")


def deck(api):
    return [(each["attempts"], each["misses"]) for each in api.json("/v1/practice")]


def test_a_lesson_teaches_asks_and_marks_to_its_end(api, ask, tutor):
    step, pages = learn(ask), []
    while True:
        assert (step["task"], step["asks"], step["marking"], step["notes"]) == ("lesson", True, None, [])
        assert tutor.says in step["answer"]
        pages.append(step["citations"][0]["page"])
        judged = ask(tutor.key_to(step["answer"]), step)
        assert (judged["marking"], judged["asks"]) == ("right", False)
        if judged["lesson"]["finished"]:
            break
        step = go_on(ask, judged)
    steps = judged["lesson"]["steps"]
    assert (len(pages), pages) == (steps, sorted(pages))
    assert f"You had {steps} of {steps} right" in judged["answer"]
    assert deck(api) == [(1, 0)] * steps
    assert go_on(ask, judged)["answer"].startswith("No lesson is under way")


def test_all_who_share_a_step_are_told_that_it_was_cut_short(api, ask, tutor, monkeypatch):
    follow, followers, both_follow = SharedRuns.follow, [], asyncio.Event()

    def counted(runs, key, start):
        followers.append(key)
        if len(followers) == 2:
            both_follow.set()
        return follow(runs, key, start)

    async def cut_short(prefix, turns, sampling, meter):
        await both_follow.wait()
        meter.finish_reason = "length"
        yield "Here is the"

    monkeypatch.setattr(SharedRuns, "follow", counted)
    monkeypatch.setattr(tutor, "_generate", cut_short)
    with ThreadPoolExecutor() as learners:
        steps = list(learners.map(learn, [ask, ask]))
    assert [(step["cut_short"], "cut short" in str(step["notes"])) for step in steps] == [(True, True)] * 2


@pytest.mark.parametrize(("reply", "marking"), [("custard", "wrong"), ("idk", None)])
def test_a_miss_gets_another_explanation_and_question_and_a_second_moves_on(api, ask, tutor, reply, marking):
    step = learn(ask)
    again = ask(reply, step)
    assert (again["marking"], again["asks"], again["lesson"]["step"]) == (marking, True, 1)
    assert any(TEACH_AGAIN in request for request in tutor.requests)
    assert tutor.key_to(again["answer"]) != tutor.key_to(step["answer"])
    told = ask(reply, again)
    assert (told["asks"], tutor.key_to(again["answer"]) in told["answer"]) == (False, True)
    assert deck(api) == [(1, 1), (1, 1)]


def test_an_unsure_marker_shows_the_answer_and_nothing_is_recorded(api, ask, tutor):
    step = learn(ask)
    unsure = ask("hmm something", step)
    assert (unsure["marking"], tutor.key_to(step["answer"]) in unsure["answer"], deck(api)) == (
        None,
        True,
        [],
    )


def test_a_question_on_the_side_leaves_the_lesson_and_its_question_open(ask, tutor):
    step = learn(ask)
    aside = ask("When are pears picked?", step)
    assert (aside["task"], aside["lesson"]["step"], aside["citations"][0]["page"]) == ("question", 1, 4)
    assert ask(tutor.key_to(step["answer"]), aside)["marking"] == "right"


def test_what_is_known_is_skipped_in_a_new_conversation_and_the_old_one_shows_its_place(api, ask, tutor):
    step = learn(ask)
    ask(tutor.key_to(step["answer"]), step)
    resumed = learn(ask)
    assert (resumed["lesson"]["step"], resumed["answer"][:22]) == (2, "I have skipped 1 step ")
    assert [each["lesson"]["step"] for each in api.json("/v1/conversations")] == [2, 1]


def test_the_next_step_is_written_while_this_one_is_read_and_is_kept_for_others(api, ask, tutor):
    def taught():
        return sum(TEACH in request for request in tutor.requests)

    step = learn(ask)
    eventually(lambda: len(tutor.keys) == 2)
    with api.learner("ada") as ada:
        theirs = ada.ask(ask.book, "Learn", task="lesson", scope={"pages": [2, 4]}, max_tokens=200)
    assert (theirs["answer"], taught()) == (step["answer"], 2)


def test_an_open_questions_key_is_in_no_transcript_or_export(api, ask, tutor):
    ask("Quiz me on pears")
    for address in (f"/v1/conversations/{api.json('/v1/conversations')[0]['id']}", "/v1/me/export"):
        shown = api.get(address).raise_for_status().text
        assert "Which word ends" in shown
        assert not any(f" {key}" in shown or f'"{key}"' in shown for key in tutor.keys.values())


@pytest.mark.parametrize(
    ("message", "intent", "title"),
    [
        ("teach me 2 pls", "lesson: chapter 2", "Chapter 2. Pruning"),
        ("I was away, so walk me through chapter 3", "lesson: harvest", "Chapter 3. Harvest"),
        ("lead me through the pruning bit", "lesson: pruning", "Chapter 2. Pruning"),
        ("teach me about cider presses", "lesson: cider press", "Chapter 3. Harvest"),
        ("teach me to ski", "lesson: skiing in the Alps", None),
        ("teach me 9", "lesson: chapter 9", None),
    ],
)
def test_a_lesson_is_asked_for_by_number_title_or_subject(ask, tutor, message, intent, title):
    tutor.intents[message] = intent
    step = ask(message)
    assert (step["lesson"] and step["lesson"]["title"], step["found"]) == (title, bool(title))


def test_a_quiz_is_marked_against_its_own_key_goes_on_and_feeds_the_record(api, ask, tutor):
    first = ask("Quiz me on pears")
    assert (first["task"], first["asks"], first["citations"]) == ("quiz", True, [])
    missed = ask("custard", first)
    assert (missed["marking"], tutor.key_to(first["answer"]) in missed["answer"]) == ("wrong", True)
    second = ask("ok", missed)
    assert (second["task"], second["answer"] != first["answer"]) == ("quiz", True)
    assert ask(tutor.key_to(second["answer"]), second)["marking"] == "right"
    assert sorted(deck(api)) == [(1, 0), (1, 1)]


@pytest.mark.parametrize("begin", [learn, lambda ask: ask("Quiz me on pears")])
def test_a_hint_on_the_tutors_question_keeps_its_key_and_counts_as_no_miss(api, ask, tutor, begin):
    tutor.replies["a clue please"] = "hint"
    key = tutor.key_to((asked := begin(ask))["answer"])
    hint = ask("a clue please", asked)
    assert (hint["answer"][:8], key in hint["answer"], deck(api)) == ("**Hint 1", False, [])
    assert (ask(key, hint)["marking"], deck(api)) == ("right", [(1, 0)])


def test_not_to_know_gets_another_explanation_though_the_question_cannot_be_marked(ask, tutor, monkeypatch):
    async def unmarkable(fact, *arguments, **options):
        return OpenQuestion(prompt="Sum it up?", answer=fact.text, quote=Citation.of(fact), is_markable=False)

    monkeypatch.setattr(lesson, "question_for", unmarkable)
    again = ask("idk", learn(ask))
    assert (tutor.says in again["answer"], again["asks"]) == (True, True)


def test_a_quiz_keeps_its_subject_when_another_question_is_asked_for(ask, tutor):
    tutor.intents = {"test me on pruning": "quiz: pruning", "hit me again": "quiz"}
    second = ask("hit me again", ask("test me on pruning"))
    assert (second["task"], ask("idk", second)["citations"][0]["page"]) == ("quiz", 3)


def test_a_wish_for_problems_during_a_quiz_gets_its_next_question(ask, tutor):
    tutor.intents["set me another on pruning"] = "Wants a problem -> request: pruning"
    assert tutor.key_to(ask("set me another on pruning", ask("Quiz me"))["answer"])


@pytest.mark.parametrize("wants_another", [True, False])
def test_an_aside_in_a_quiz_may_be_a_wish_for_another_question(ask, tutor, wants_another):
    tutor.confirms[WANTS_ANOTHER] = wants_another
    assert (ask("anything on pruning?", ask("Quiz me"))["task"] == "quiz") == wants_another


def test_a_miss_is_recorded_though_its_explanation_fails(api, ask, tutor):
    def fail(request):
        raise DecoderError("The model failed.")

    step, tutor.says = learn(ask), fail
    assert api.try_ask(ask.book, "custard", conversation_id=step["conversation_id"]).is_server_error
    assert deck(api) == [(1, 1)]


def test_a_reply_that_misses_the_key_but_fits_the_passage_is_not_called_wrong(api, ask, tutor, monkeypatch):
    async def may_be_fair(passage, key, reply, prompter):
        return reply in "".join(map(str, passage))

    monkeypatch.setattr(marked, "may_be_fair", may_be_fair)
    assert (ask("Apple trees", learn(ask))["marking"], deck(api)) == (None, [])


def test_only_a_sections_first_step_is_asked_to_introduce_it(api, tutor):
    pages = [
        " ".join(f"Loaf {n} of batch {page} rose well in the warm room." for n in range(30)) for page in "123"
    ]
    book = api.add(books.pdf([f"Dough\n{pages[0]}", *pages[1:]], outline=[("Dough", 1, 1)]))
    first = api.ask(book, "Learn", task="lesson", scope={"pages": [1, 3]})
    api.ask(book, "Continue", task="continue", conversation_id=first["conversation_id"])
    assert [GOING_ON in request for request in tutor.requests if TEACH in request][:2] == [False, True]


@pytest.mark.parametrize(
    ("meaning", "asked"),
    [
        ("a culture of wild yeast that is kept alive", "what does “starter” mean"),
        ("one who begins a race", "main point"),
    ],
)
def test_no_key_is_set_that_the_passage_does_not_give(api, tutor, monkeypatch, meaning, asked):
    async def nothing(*arguments, **options):
        return None

    async def from_memory(*arguments):
        return "whoever fires the pistol"

    monkeypatch.setattr(setting, "question_on", nothing)
    monkeypatch.setattr(setting, "answer_from", from_memory)
    tutor.says = lambda request: "A starter leavens bread." if TEACH in request else "Who is a starter?"
    text = "Bakers keep a starter alive, as a culture of wild yeast. They feed the starter with flour daily."
    glossary = (
        f"Glossary\ncrumb: the holes inside a loaf.\nstarter: {meaning}.\nproof: the last rise of dough."
    )
    book = api.add(books.pdf([text, glossary]))
    assert asked in api.ask(book, "Learn", task="lesson", scope={"pages": [1, 1]})["answer"]
