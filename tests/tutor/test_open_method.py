"""The open method through the API, with a decoder whose words the test chooses."""

import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from app.calibration.cost import PrefillCost
from app.decoders.embedded import EmbeddedDecoder
from app.decoders.protocol import DecoderInfo
from app.retrieval.evidence import overlap
from app.tutor.methods.open import finding, prompts
from app.tutor.methods.open.sureness import Sureness
from app.tutor.verify.checker import Checker
from models.chat import ChatTokenizer
from tests import books, textbook
from tests.support import problem

ROT = "Why do roots rot in clay?"
CHOICE = "When are pears picked?\nA. when soft\nB. while hard\nC. in winter"


class Script:
    """`says` is a reply, or a function from the request to one. It favours the letter A, then `right`."""

    def __init__(self):
        self.says, self.right = "Clay holds water for too long.", "while hard"
        self.prefixes, self.requests, self.turns = [], [], []

    async def generate(self, prefix, turns, sampling, meter):
        request = "".join(turns[-1].parts)
        self.prefixes.append(prefix)
        self.requests.append(request)
        self.turns.append(turns)
        meter.completion_tokens, meter.finish_reason = 5, "stop"
        meter.log_probs = [
            2 * (w == " A") + (f"{w.strip()}. {self.right}" in request) for w in sampling.watched
        ]
        for piece in re.findall(r"\s*\S+", self.says(request) if callable(self.says) else self.says):
            yield piece


@pytest.fixture
def api(serve):
    return serve(tutoring="open")


@pytest.fixture
def sureness(monkeypatch):
    """The tiny search models' scores mean nothing, so the test says how sure search is."""

    def set_to(level):
        monkeypatch.setattr(finding, "sureness_of", lambda *_: level)

    set_to(Sureness.CLEAR)
    return set_to


@pytest.fixture
def script(api, sureness, monkeypatch):
    script = Script()
    monkeypatch.setattr(EmbeddedDecoder, "generate", lambda _, *arguments: script.generate(*arguments))
    monkeypatch.setattr(
        api.services.tutoring.finder.reranker, "score", lambda q, texts: [9 * overlap(q, t) for t in texts]
    )
    return script


@pytest.fixture
def ask(api):
    book = api.add(textbook.PDF)

    def ask(question, after=None, **fields):
        thread = {"conversation_id": after["conversation_id"]} if after else {}
        return api.ask(book, question, **{"max_tokens": 200} | thread | fields)

    ask.book = book
    return ask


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
    assert script.requests[-1].endswith(
        prompts.asking("Pears are stored in ____ until they are soft.", prompts.FILL)
    )
    assert "Key sentence: Pears are stored in straw" in script.requests[-1]
    assert "blank" not in script.requests[-1].removesuffix(prompts.FILL)


def test_the_whole_book_has_its_printed_pages_marked_and_is_one_prefix_for_all(api, script):
    book = api.add(books.book(3, first_number=41))
    for mode in ("answer", "explain", "hint"):
        api.ask(book, books.question(2), mode=mode, path="whole_book")
    assert len({prefix.key for prefix in script.prefixes}) == 1
    assert re.findall(r"\[Page (\d+)\]", "".join(script.prefixes[0].messages[0].parts)) == ["41", "42", "43"]


@pytest.mark.parametrize(
    "says", [f"{prompts.NOT_COVERED} But I think so.", "The excerpts do not mention quinces."]
)
def test_a_refusal_by_the_decoder_finds_and_cites_nothing(ask, script, says):
    script.says = says
    answer = ask("When are quinces picked?")
    assert (answer["found"], answer["citations"], answer["sentences"]) == (False, [], [])
    assert "I think so" not in answer["answer"]


def test_an_answer_that_only_begins_like_the_refusal_loses_no_word(ask, script):
    script.says = "The book does say that clay holds water for too long."
    assert ask(ROT)["answer"] == script.says


def test_search_refuses_only_on_retrieval_and_a_decoder_with_the_book_must_be_borne_out(
    ask, script, sureness
):
    sureness(Sureness.NOTHING)
    assert (ask("why so mushy", path="retrieval")["found"], script.requests) == (False, [])
    assert ask("why so mushy", path="whole_book")["answer"] == script.says
    script.says = "The capital of Peru is Lima."
    refused = ask("What is the capital of Peru?", path="whole_book")
    assert (refused["found"], "Lima" in refused["answer"]) == (False, False)


def test_the_option_comes_first_and_a_favourite_letter_does_not_choose_it(ask, script):
    script.says = " pears are picked while they are still hard."
    answer = ask(CHOICE)
    assert answer["answer"].startswith("B. while hard\n\n")
    assert [s["verdict"] for s in answer["sentences"]] == ["supported"]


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


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(DecoderInfo, "is_small", False)


def test_a_small_decoder_words_no_hint(ask, script):
    script.says = lambda request: "Osric Penhale" if prompts.NAME in request else "a made-up thing."
    hint = ask("Who built the first cider press?", mode="hint")["answer"]
    assert hint.startswith("**Hint 1 of 3.** Read page 4 again.")


@pytest.mark.usefixtures("large")
def test_no_rung_of_the_hint_ladder_gives_the_answer_away_though_the_decoder_does(ask, script):
    script.says = lambda request: "Osric Penhale" if prompts.NAME in request else "Osric, who built it."
    hints = [ask("Who built the first cider press?", mode="hint")]
    hints += [ask("Another hint", hints[0], mode="hint") for _ in range(2)]
    assert [hint["answer"][:16] for hint in hints] == [f"**Hint {n} of 3.**" for n in (1, 2, 3)]
    assert not any("Osric" in str(hint) or "Penhale" in str(hint) for hint in hints)
    assert "was built by […] in 1843" in hints[2]["answer"]


@pytest.mark.usefixtures("large")
@pytest.mark.parametrize(("entailed", "passed_on"), [(0.99, True), (0.01, False)])
def test_a_hint_s_fact_is_passed_on_only_if_the_book_bears_it_out(api, ask, script, entailed, passed_on):
    entailer = SimpleNamespace(infer=lambda _: np.array([[entailed, 0.0]]))
    api.services.tutoring.method._checker = Checker(entailer)
    fact = "the cider press stood in the valley."
    script.says = lambda request: "Osric Penhale" if prompts.NAME in request else fact
    first = ask("Who built the first cider press?", mode="hint")
    assert (fact in ask("Another hint", first, mode="hint")["answer"]) == passed_on


def test_a_quiz_question_withholds_its_answer_and_the_reply_gets_the_books(ask, script):
    script.says = "When are pears picked? Answer: while hard."
    quiz = ask("Quiz me on pears")
    assert (quiz["task"], quiz["answer"], quiz["citations"]) == ("quiz", "When are pears picked?", [])
    script.says = "Pears are picked while they are still hard."
    marked = ask("when soft", quiz)
    assert marked["answer"].endswith(script.says)
    assert marked["citations"][0]["quote"] == script.says


def test_a_summary_opens_with_an_overview_covers_each_chapter_and_is_kept(api, script):
    book = api.add(books.book(12, outline=[("North", 1, 1), ("East", 1, 5), ("South", 1, 9)]))
    script.says = lambda r: (
        "It is about lighthouses." if "overview" in r else "The ferry ran twice a day. And"
    )
    summary = api.ask(book, "Summarise the book", max_tokens=1000)
    overview, *parts = summary["answer"].split("\n\n")
    assert overview == "It is about lighthouses."
    assert [part for part in parts if part.startswith("**")] == [
        f"**Chapter {n}. {name}:** The ferry ran twice a day."
        for n, name in enumerate(("North", "East", "South"), 1)
    ]
    written = len(script.requests)
    with api.learner("ada") as learner:
        again = learner.ask(book, "Give me a summary of the book", max_tokens=1000)
    assert (again["answer"], again["sentences"], len(script.requests)) == (
        summary["answer"],
        summary["sentences"],
        written,
    )


def test_only_an_admin_may_ask_without_the_book(api, ask, script):
    control = ask(ROT, path="retrieval", without_book=True)
    assert (control["citations"], "holds water" in script.requests[-1]) == ([], False)
    with api.learner("ada") as learner:
        refusal = learner.try_ask(ask.book, ROT, path="retrieval", without_book=True)
    assert "Only an admin" in problem(refusal, 403)
    assert "retrieval" in problem(api.try_ask(ask.book, ROT, without_book=True), 422)


def test_a_choice_about_the_book_is_searched_for_by_its_options(ask, script, monkeypatch):
    def sure_of_pears(_index, words, _hits):
        return Sureness.CLEAR if "pears" in words else Sureness.NOTHING

    monkeypatch.setattr(finding, "sureness_of", sure_of_pears)
    questions = [
        "Which of these does the book speak of more often?\nA. pears\nB. loam",
        "Which of these does the book speak of more often?\nA. stars\nB. comets",
        "Which of these is a planet?\nA. pears\nB. Mars",
    ]
    assert [ask(question, path="retrieval")["found"] for question in questions] == [True, False, False]


def test_a_large_decoder_is_offered_a_refusal_only_when_search_is_in_doubt(api, ask, script, sureness):
    api.services.decoder.info = replace(api.services.decoder.info, parameters=3 * 10**9)
    ask(ROT)
    sureness(Sureness.DOUBTFUL)
    ask(ROT)
    assert [prompts.NOT_COVERED in request for request in script.requests] == [False, True]


@pytest.fixture
def pointed(api, monkeypatch):
    """The extractor is sure of these words wherever they stand."""

    def point_at(words):
        class Pointing:
            def extract(self, _question, text):
                return [(*found.span(), 12.0) for found in re.finditer(words, text)]

        monkeypatch.setattr(api.services.tutoring.method._search, "_extractor", Pointing())

    return point_at


def test_a_small_decoder_is_told_the_words_of_a_fact_but_only_the_sentence_of_a_reason(ask, script, pointed):
    pointed("Osric Penhale|too long")
    ask("Who built the cider press?")
    ask(ROT)
    fact, reason = script.requests
    assert "Likely answer: Osric Penhale" in fact
    assert ("Key sentence: Clay holds water" in reason, "Likely answer" in reason) == (True, False)


@pytest.mark.usefixtures("large")
@pytest.mark.parametrize(("extracted", "last"), [("Osric Penhale", "built by […] in 1843"), ("^$", "Page")])
def test_a_hint_keeps_the_secret_though_the_decoder_guesses_wrong(ask, script, pointed, extracted, last):
    pointed(extracted)
    script.says = lambda request: "Zebedee" if prompts.NAME in request else "who built the cider press."
    hints = [ask("Who built the first cider press?", mode="hint")]
    hints += [ask("Another hint", hints[0], mode="hint") for _ in range(2)]
    assert not any("Osric" in str(hint) for hint in hints)
    assert "who built" not in hints[0]["answer"], "the question is not said again"
    assert last in hints[2]["answer"]


def test_behind_a_slow_book_a_fact_comes_with_its_sentence_alone(api, ask, script, pointed, monkeypatch):
    pointed("Osric Penhale|too long")
    monkeypatch.setattr(PrefillCost, "seconds", lambda _, tokens: tokens / 500)
    api.services.decoder.info = replace(api.services.decoder.info, doubling_tokens=10)
    script.says = "Osric Penhale built the cider press."
    fact = ask("Who built the cider press?", path="whole_book")
    ask("Who built the cider press?", path="retrieval")
    ask(ROT, path="whole_book")
    ask("Who built the cider press?", path="refrag")
    assert ["Excerpts" in request for request in script.requests] == [False, True, True, False]
    assert "Osric Penhale" in script.requests[0].partition("Question")[0]
    assert "Osric Penhale" in fact["citations"][0]["quote"]


@pytest.mark.parametrize(("tokens_a_second", "spared"), [(50, True), (5000, False)])
def test_a_slow_larger_decoder_that_holds_the_book_gets_a_facts_sentence_alone(
    api, ask, script, pointed, monkeypatch, tokens_a_second, spared
):
    pointed("Osric Penhale|too long")
    monkeypatch.setattr(PrefillCost, "seconds", lambda _, tokens: tokens / tokens_a_second)
    api.services.decoder.info = replace(api.services.decoder.info, parameters=3e9, doubling_tokens=10**6)
    for path in ("whole_book", "retrieval", "refrag"):
        ask("Who built the cider press?", path=path)
    ask(ROT, path="whole_book")
    assert ["Excerpts" in request for request in script.requests] == [not spared, True, True, True]
    assert "Osric Penhale" in script.requests[0].partition("Question")[0]
    assert "Likely answer" not in script.requests[0]


def test_a_book_of_thirty_thousand_tokens_fits_the_quick_models_window(settings):
    markup = 75 * prompts.FRAMING.page_markup_tokens
    assert 30_000 + markup + prompts.FRAMING.reserve_tokens(settings(), 32_768) <= 32_768


def test_the_real_engine_weighs_options_and_serves_every_path(api, ask, sureness):
    for path in ("retrieval", "whole_book", "refrag"):
        answer = ask(CHOICE, path=path, max_tokens=4)
        assert re.match(r"[ABC]\. (when soft|while hard|in winter)\n", answer["answer"]), path
        assert answer["cut_short"]
        # Five requests hold the excerpts, and only the first reads them.
        assert answer["usage"]["cached_tokens"] > answer["usage"]["prompt_tokens"] / 2


def test_thinking_never_reaches_the_learner(ask, sureness, monkeypatch):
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
def test_a_small_decoder_is_not_left_to_read_a_cell_or_a_struck_sentence(api, script, question, answer):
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


def test_a_subject_in_other_words_than_the_books_is_placed_by_search(ask, script, sureness):
    asked = "Which chapter explains why clay rots roots?"
    answer = ask(asked)
    (cited,) = answer["citations"]
    chapter = {2: "Chapter 1. Soil", 3: "Chapter 2. Pruning", 4: "Chapter 3. Harvest"}[cited["page"]]
    assert answer["answer"].startswith(
        f"The best place that I found is in {chapter}, on page {cited['label']}."
    )
    sureness(Sureness.NOTHING)
    assert (ask(asked)["found"], script.requests) == (False, [])
