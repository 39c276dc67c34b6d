"""Answers through the API: their evidence, their requests to the decoder, and their checking."""

import re
from dataclasses import replace

import pytest

from app.calibration.cost import PrefillCost
from app.retrieval import gathering
from app.retrieval.confidence import Confidence
from app.tutor.prompts import asking
from app.tutor.replies.explain import FILL, NOT_COVERED
from app.tutor.schemas import Usage
from models.chat import ChatTokenizer
from tests import books, textbook
from tests.support import problem
from tests.tiny_models import WINDOW

pytestmark = pytest.mark.real_models

ROT = "Why do roots rot in clay?"
CHOICE = "When are pears picked?\nA. when soft\nB. while hard\nC. in winter"


def test_evidence_comes_first_and_citations_are_tied_to_the_finished_answer(api, ask, script):
    script.says = "Clay holds water for too long. Pears are stored in straw. Dragons guard the cellar."
    events = list(api.events(ask.book, ROT, max_tokens=200, path="whole_book"))
    (_, _), (kind, offered), *_, (_, answer) = events
    assert (kind, offered["citations"][0]["quote"]) == (
        "evidence",
        "Clay holds water for too long, so roots rot in it.",
    )
    assert [s["verdict"] for s in answer["sentences"]] == ["supported", "supported", "beyond"]
    assert answer["citations"][answer["sentences"][1]["citations"][0]]["page"] == 4
    assert (
        "".join(data["text"] for name, data in events if name == "token") == answer["answer"] == script.says
    )
    assert answer["method"] == "open"


def test_a_blank_is_filled_from_its_own_sentence_and_not_from_the_instruction(api, script):
    about_blanks = "A blank fills the end of a short line. What fills a blank is a space."
    book = api.add(books.pdf([about_blanks, *textbook.TEXTS]))
    api.ask(book, 'What fills the blank? "Pears are stored in ____ until they are soft."', path="retrieval")
    assert script.requests[-1].endswith(asking("Pears are stored in ____ until they are soft.", FILL))
    assert "Key sentence: Pears are stored in straw" in script.requests[-1]
    assert "blank" not in script.requests[-1].removesuffix(FILL)


def test_the_whole_book_has_its_printed_pages_marked_and_is_one_prefix_for_all(api, script):
    book = api.add(books.book(3, first_number=41))
    for mode in ("answer", "explain", "hint"):
        api.ask(book, books.question(2), mode=mode, path="whole_book")
    assert len({prefix.key for prefix in script.prefixes if prefix.owner == book["id"]}) == 1
    assert re.findall(r"\[Page (\d+)\]", "".join(map(str, script.prefixes[0].messages[0].parts))) == [
        "41",
        "42",
        "43",
    ]


@pytest.mark.parametrize("says", [f"{NOT_COVERED} But I think so.", "The excerpts do not mention quinces."])
def test_a_refusal_by_the_decoder_finds_and_cites_nothing(ask, script, says):
    script.says = says
    answer = ask("When are quinces picked?")
    assert (answer["found"], answer["citations"], answer["sentences"]) == (False, [], [])
    assert "I think so" not in answer["answer"]


def test_an_answer_that_only_begins_like_the_refusal_loses_no_word(ask, script):
    script.says = "The book does say that clay holds water for too long."
    assert ask(ROT)["answer"] == script.says


def test_the_option_comes_first_and_a_favourite_letter_does_not_choose_it(ask, script):
    script.says = " pears are picked while they are still hard."
    answer = ask(CHOICE)
    assert answer["answer"].startswith("B. while hard\n\n")
    assert [s["verdict"] for s in answer["sentences"]] == ["supported"]


def test_options_are_turned_round_only_until_one_leads_clearly(ask, script):
    def rotations():
        script.samplings.clear()
        assert ask(CHOICE)["answer"].startswith("B. while hard")
        return sum(bool(sampling.watched) for sampling in script.samplings)

    assert rotations() == 3
    script.sureness = 9
    assert rotations() == 1


def test_a_follow_up_that_is_not_restated_is_told_its_subject_and_a_new_question_is_not(ask, script):
    ask("How can it be stopped?", first := ask(ROT))
    assert f"This follows on from: {ROT}" in script.requests[-1]
    ask("When are pears picked?", first)
    assert "follows on" not in script.requests[-1]


def test_a_bare_follow_up_has_the_conversation_and_the_last_quotes(ask, script):
    first = ask(ROT)
    again = ask("Are you sure?", first)
    assert again["citations"][0] == first["citations"][0]
    assert [turn.parts[0] for turn in script.turns[-1][:2]] == [ROT, first["answer"]]


def test_a_question_in_another_language_is_searched_in_the_books_and_answered_in_its_own(ask, script):
    spanish = "Porque la arcilla retiene el agua durante demasiado tiempo."
    script.says = lambda r: ROT if "Translate" in r else "Spanish." if "Which language" in r else spanish
    answer = ask("¿Por qué se pudren las raíces en la arcilla?")
    assert "roots rot" in answer["citations"][0]["quote"]
    assert script.requests[-1].endswith("Write your answer in Spanish.")
    assert (answer["sentences"], "not checked" in answer["notes"][0]) == ([], True)
    assert answer["usage"]["completion_tokens"] == 15


def test_a_decoder_that_cannot_mark_gives_no_verdict_in_a_quiz_and_shows_the_books_sentence(ask, script):
    script.says = "When are pears picked? Answer: while hard."
    quiz = ask("Quiz me on picking pears")
    assert (quiz["task"], quiz["answer"], quiz["citations"]) == ("quiz", "When are pears picked?", [])
    script.says = "That is right."
    marked = ask("in the snow", quiz)
    assert (marked["marking"], marked["answer"][:16]) == (None, "I cannot be sure")
    assert marked["citations"][0]["quote"].rstrip(".") in marked["answer"]


def test_a_sentence_that_the_checker_cannot_read_is_named_and_the_rest_are_checked(ask, script):
    spanish = "Las raíces se pudren porque la arcilla retiene el agua durante demasiado tiempo."
    loam = "Apple trees grow best in loam, because loam drains well and still holds food."
    script.says = f"Clay holds water for too long, so roots rot in it. {spanish} {loam}\n\nWater holds clay."
    answer = ask(ROT)
    assert [(s["text"][:5], s["verdict"]) for s in answer["sentences"]] == [
        ("Clay ", "supported"),
        ("Apple", "supported"),
    ]
    foreign, short = answer["notes"]
    assert "only English: “Las raíces" in foreign
    assert short.endswith("a whole sentence: “Water holds clay.”")


@pytest.mark.parametrize(("tokens_a_second", "spared"), [(50, True), (5000, False)])
def test_a_slow_decoder_that_holds_the_book_gets_a_facts_sentence_alone(
    api, ask, script, monkeypatch, tokens_a_second, spared
):
    monkeypatch.setattr(PrefillCost, "seconds", lambda _, tokens, cached=0: tokens / tokens_a_second)
    api.services.decoder.info = replace(api.services.decoder.info, doubling_tokens=10**6)
    for path in ("whole_book", "retrieval"):
        ask("Who built the cider press?", path=path)
    ask(ROT, path="whole_book")
    assert ["Excerpts" in request for request in script.requests] == [not spared, True, True]
    assert "Osric Penhale" in script.requests[0].partition("Question")[0]


def test_the_real_engine_weighs_options_and_serves_every_path(api, ask):
    for path in ("retrieval", "whole_book", "refrag"):
        answer = ask(CHOICE, path=path, max_tokens=4)
        assert re.match(r"[ABC]\. (when soft|while hard|in winter)\n", answer["answer"]), path
        assert answer["cut_short"]
        # At least two requests hold the excerpts, and only the first reads them.
        assert answer["usage"]["cached_tokens"] > answer["usage"]["prompt_tokens"] / 3


def test_thinking_never_reaches_the_learner(ask, monkeypatch):
    pieces = iter(["<th", "ink>", "Hmm.", "</think>", "Clay", " is wet."])
    monkeypatch.setattr(ChatTokenizer, "detokenizer", lambda _: lambda _token: next(pieces))
    assert ask(ROT, max_tokens=6)["answer"] == "Clay is wet."


def test_a_question_on_another_subject_is_refused_in_a_conversation_too(ask, script):
    first = ask(ROT, path="retrieval")
    script.says = "Brazil won the World Cup."
    assert not ask("And who won the World Cup?", first, path="retrieval")["found"]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (
            f"What is the height of {books.island(150)}?",
            f"the row for {books.island(150)} has 170 under “Height”.",
        ),
        (
            f"How many keepers has {books.island(9)}?",
            f"the row for {books.island(9)} has nothing under “Keepers”.",
        ),
        ("May dogs ride on the ferry?", "no longer holds: “Dogs may ride on the ferry.”"),
    ],
)
def test_the_decoder_is_not_left_to_read_a_cell_or_a_struck_sentence(api, script, question, answer):
    rows = "".join(f"| {books.island(n)} | {20 + n} | {n % 9 or ''} |\n" for n in range(200))
    source = f"~~Dogs may ride on the ferry.~~\n\n| Island | Height | Keepers |\n|-|-|-|\n{rows}"
    reply = api.ask(api.add(source.encode(), name="a.md"), question)
    assert reply["answer"].endswith(answer)
    assert (reply["found"], script.requests) == (True, [])


def test_a_book_of_numbered_sections_can_list_them(api):
    source = "".join(
        f"Section {n}: {title}\n\n{books.page_text(n)}\n\n" for n, title in [(1, "Tides"), (2, "Winds")]
    )
    reply = api.ask(api.add(source.encode(), name="a.txt"), "List the sections")
    assert reply["answer"] == "The book has 2 sections:\n\n- 1 Tides (page 1)\n- 2 Winds (page 2)"


def test_search_refuses_only_on_retrieval_and_a_decoder_with_the_book_must_be_borne_out(ask, script):
    refused = ask("why so mushy lol", path="retrieval")
    assert (refused["found"], refused["citations"], script.requests) == (False, [], [])
    assert refused["usage"] == dict.fromkeys(Usage.model_fields)
    assert ask("why so mushy lol", path="whole_book")["answer"] == script.says
    script.says = "The capital of Peru is Lima."
    refused = ask("What is the capital of Peru?", path="whole_book")
    assert (refused["found"], "Lima" in refused["answer"]) == (False, False)


def test_the_decoder_is_offered_a_refusal_only_when_search_is_in_doubt(ask, script, monkeypatch):
    ask(ROT)
    monkeypatch.setattr(gathering, "confidence_of", lambda *_: Confidence.DOUBTFUL)
    ask(ROT)
    assert [NOT_COVERED in request for request in script.requests] == [False, True]


def test_a_fact_is_quoted_by_the_one_sentence_that_the_extractor_points_at(ask, script):
    script.says = "Osric Penhale built it in 1843."
    answer = ask("Who built the first cider press?", path="retrieval")
    assert [citation["quote"][-25:] for citation in answer["citations"]] == ["by Osric Penhale in 1843."]


def test_a_false_premise_is_corrected_from_the_sentence_against_it(ask, script):
    script.says = " apple trees grow best in loam."
    answer = ask("Why do apple trees grow badly in loam?")
    assert answer["answer"] == "In fact, the book says that apple trees grow best in loam."
    assert "The book says: " in script.requests[-1]


def test_the_checker_flags_a_swap_that_shares_every_word_with_the_book(ask, script):
    script.says = "Summer pruning makes a tree grow strongly."
    assert [s["verdict"] for s in ask("What does summer pruning do?")["sentences"]] == ["contradicted"]


def test_a_choice_about_the_book_is_searched_for_by_its_options(ask, script):
    questions = [
        "Which of these does the book like best?\nA. pears\nB. loam",
        "Which of these does the book like best?\nA. stars\nB. comets",
    ]
    assert [ask(question, path="retrieval")["found"] for question in questions] == [True, False]


def test_a_subject_in_other_words_than_the_books_is_placed_by_search(ask, script):
    answer = ask("Which chapter explains why clay rots roots?")
    assert answer["answer"].startswith("The best place that I found is in Chapter 1. Soil, on page 2.")
    assert (ask("Which chapter covers the World Cup?")["found"], script.requests) == (False, [])


def test_controls_take_the_book_or_counting_away_and_are_for_admins(api, ask, script):
    unaided = ask(ROT, path="retrieval", without_book=True)
    assert (unaided["citations"], "holds water" in script.requests[-1]) == ([], False)
    where = "Which chapter covers loam?"
    assert ask(where)["answer"].startswith("The main place")
    assert ask(where, without_counting=True)["answer"] == script.says
    with api.learner("ada") as learner:
        refusal = learner.try_ask(ask.book, ROT, path="retrieval", without_book=True)
    assert "Only an admin" in problem(refusal, 403)
    assert "retrieval" in problem(api.try_ask(ask.book, ROT, without_book=True), 422)


def test_the_evidence_can_be_scaled(api, script):
    book = api.add(books.MEDIUM)
    for scale in (0.2, 1):
        api.ask(book, "Why was the road closed?", path="retrieval", evidence_scale=scale)
    less, usual = map(len, script.requests)
    assert less < usual / 2


@pytest.mark.parametrize("scope", [None, {"pages": [1, 4]}], ids=["retrieval", "whole_book"])
def test_every_kind_of_reply_fits_a_ceiling_of_2048_tokens_with_nothing_cut(api, script, scope):
    script.says = "The road along the cliff was often closed in winter."
    address, thread = f"/v1/books/{api.add(books.MEDIUM)['id']}/ask", {}
    for question, mode in [
        (books.question(2), "answer"),
        ("Why was the road along the cliff closed?", "explain"),
        ("What is stored in sheds throughout the book?", "answer"),
        (f"{books.question(3)}\nA. 23 metres\nB. 9 metres", "answer"),
        (books.question(4), "hint"),
        ("Summarise it", "answer"),
        ("Quiz me on the ferry", "answer"),
        ("twice a day", "answer"),
    ]:
        answer = api.create(address, question=question, mode=mode, scope=scope, **thread)
        thread = {"conversation_id": answer["conversation_id"]}
        assert answer["found"], question
        assert [note for note in answer["notes"] if "turn" not in note] == [], question
    count = api.services.decoder.count_prompt
    sizes = map(lambda p, t, s: count(p, t) + s.max_tokens, script.prefixes, script.turns, script.samplings)
    assert WINDOW / 2 < max(sizes) <= WINDOW == 2048
    assert {record["route"]["path"] for record in api.records()} >= {"whole_book" if scope else "retrieval"}


def test_an_exercise_that_cannot_be_marked_shows_the_sentence_that_answers_it(api, ask):
    why, *_ = api.create(f"/v1/books/{ask.book['id']}/practice", kind="book")["exercises"]
    marking = api.create(f"/v1/practice/{why['id']}/attempts", reply="It stays wet")
    assert marking["evidence"][0]["quote"] == "Clay holds water for too long, so roots rot in it."
