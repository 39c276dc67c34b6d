"""A class's progress: what it counts, its pages, and what it costs."""

import random
import socket
from collections import Counter, defaultdict
from contextlib import contextmanager
from datetime import timedelta
from threading import Event

import pytest
from sqlalchemy import event, func, literal, select
from sqlmodel import Session
from structlog.contextvars import get_contextvars

from app.access.tables import Member
from app.accounts.tables import Role, User
from app.classes import progress
from app.classes.tables import Reading, ReadingDone, SchoolClass, SetExercise
from app.db import new_id, now
from app.practice.schedule import overrule, record_attempt
from app.practice.tables import Exercise
from app.tutor.history.tables import Conversation, Turn
from tests import books
from tests.conftest import both_databases
from tests.support import PATIENCE_S, eventually, problem

KINDS = ["right_first", "right_later", "right_first_or_later", "claimed", "unmarked", "forgotten", "missed"]
MISSES = ("partly", "wrong")
FILLER = " ".join(books.FILLER[:2])
# Sections begin in the middle of pages, and the preface and the index belong to none.
OUTLINED = books.pdf(
    [
        f"Preface\n{FILLER}",
        f"{FILLER}\nChapter 1 Tides\n{FILLER}\n1.1 Springs\n{FILLER}",
        f"{FILLER}\n1.2 Neaps\n{FILLER}",
        f"Chapter 2 Boats\n{FILLER}",
        f"Index\n{FILLER}",
        FILLER,
    ],
    outline=[
        ("Preface", 1, 1),
        ("Chapter 1 Tides", 1, 2),
        ("1.1 Springs", 2, 2),
        ("1.2 Neaps", 2, 3),
        ("Chapter 2 Boats", 1, 4),
        ("Index", 1, 5),
    ],
)


def counts_in(marks):
    return {name: marks[name] for name in [*KINDS, "right", "answered"] if marks[name]}


def store(school, *groups):
    """Each group of rows may refer to those before it."""
    with school.admin.services.core.database.session() as session:
        for rows in groups:
            session.add_all(rows)
            session.flush()


def enrol(school, count, joined_at=None):
    users = [User(name=f"Pupil {new_id()}", role=Role.LEARNER) for _ in range(count)]
    place = {"class_id": school.address.rpartition("/")[2], "joined_at": joined_at or now()}
    store(school, users, [Member(user_id=user.id, **place) for user in users])
    return [user.id for user in users]


def card(page=1, start=0):
    citation = {"page": page, "label": str(page), "quote": "", "start": start, "end": start}
    return {"kind": "question", "prompt": "Why?", "expected": "yeast", "citation": citation}


@both_databases
def test_first_tries_later_tries_unmarked_replies_and_claims_are_told_apart(school):
    teacher, learner = school.teacher, school.learner
    address, _ = school.set_reading()
    originals = teacher.create(f"{address}/exercises", count=2, kind="book")
    teacher.patch(address, json={"published": True})
    copies = {each["prompt"]: each["id"] for each in learner.create(f"{address}/practice")["exercises"]}
    known, copied, disputed = (each for each in originals if each["expected"])
    keyless = next(each for each in originals if not (each["expected"] or each["options"]))

    def reply(original, words):
        return learner.create(f"/v1/practice/{copies[original['prompt']]}/attempts", reply=words)

    def shown():
        report = teacher.json(f"{school.address}/progress")
        (standing,), (section,) = report["learners"][0]["readings"], report["sections"]
        assert counts_in(standing) == counts_in(section)
        return {kind: standing[kind] for kind in KINDS if standing[kind]}, section["learners_stuck"]

    assert reply(keyless, "It has more gluten")["verdict"] == "unmarked"
    assert shown() == ({"unmarked": 1}, 0)
    reply(known, known["expected"])
    reply(copied, reply(copied, "")["expected"])
    reply(disputed, "")
    assert shown() == ({"right_first": 1, "right_later": 1, "unmarked": 1, "missed": 1}, 1)
    learner.put(f"/v1/practice/{copies[disputed['prompt']]}/verdict", json={"verdict": "right"})
    assert shown() == ({"right_first": 1, "right_later": 1, "unmarked": 1, "claimed": 1}, 0)


def practise(exercise, chance):
    """Gives it a random history. Returns what that adds to a count of marks, and to one of tries."""
    tries = []
    for _ in range(chance.choice([0, 1, 1, 2, 4])):
        record_attempt(exercise, marked := chance.choice(["right", "right", *MISSES, "unmarked"]), now())
        if own := chance.choice([None, None, None, "right", "wrong"]):
            overrule(exercise, own, now())
        tries.append((marked, own or marked))
    if not tries:
        return Counter(), Counter()
    marked, latest = tries[-1]
    if is_old := len(tries) > 1 and chance.random() < 0.2:
        exercise.right_first = None
    if tries[0] == ("right", "right") and not is_old:
        kind = "forgotten" if latest in MISSES else "right_first"
    elif latest == "right":
        kind = "claimed" if marked != "right" else "right_first_or_later" if is_old else "right_later"
    else:
        kind = "missed" if latest in MISSES else "unmarked"
    marks = Counter(["answered", kind, *["right"] * (latest == "right")])
    return marks, Counter(attempts=len(tries), misses=sum(verdict in MISSES for _, verdict in tries))


@both_databases
def test_the_database_agrees_with_a_plain_count_of_random_histories(school):
    chance, class_id, joined_at = random.Random(0), school.address.rpartition("/")[2], now()
    shelf = []
    for content in (OUTLINED, books.SMALL):
        book_id = school.teacher.add(content)["id"]
        school.teacher.put(f"{school.address}/books/{book_id}", json={}).raise_for_status()
        shelf.append(school.admin.services.shelf.get(book_id))
    learners = enrol(school, 12, joined_at)
    outsiders = [user["id"] for user in school.admin.json("/v1/users") if user["role"] != "learner"]

    def somewhere(book):
        borders = [(p, max(0, at + n)) for p, at in (t.begins for t in book.contents.topics) for n in (-1, 0)]
        anywhere = (chance.randint(1, len(book.index.pages) + 1), chance.randrange(300))
        return card(*chance.choice([anywhere, chance.choice([anywhere, *borders])]))

    def sometime():
        return joined_at + timedelta(seconds=chance.choice([-1, 0, 1, 1, 1]))

    def section_of(book, citation):
        page = min(citation["page"], len(book.index.pages))
        topic = book.contents.topic_at(page, citation["start"] if page == citation["page"] else 10**6)
        return book.id, topic.title if topic else f"Page {page}"

    elsewhere = SchoolClass(name="Another teacher's")
    readings, originals, conversations, rest = [], [], [], []
    standings, sections, stuck, done = defaultdict(Counter), defaultdict(Counter), defaultdict(set), set()
    for book in shelf:
        cards = [(somewhere(book), None, True) for _ in range(15)]
        for owner, published in [(class_id, True), (class_id, True), (class_id, False), (elsewhere.id, True)]:
            pages = {"book_id": book.id, "first_page": 1, "last_page": 1}
            readings.append(reading := Reading(class_id=owner, title="Read", published=published, **pages))
            for discarded in [False] * 5 + [True]:
                fields = somewhere(book)
                originals.append(
                    original := SetExercise(reading_id=reading.id, discarded=discarded, **fields)
                )
                cards.append((fields, original, owner == class_id and published and not discarded))
            for user_id in chance.sample(learners + outsiders, 6):
                rest.append(ReadingDone(reading_id=reading.id, user_id=user_id))
                done.add((user_id, reading.id))

        for user_id in learners + outsiders:
            for fields, original, counts in chance.sample(cards, 25):
                own = {"user_id": user_id, "book_id": book.id, "created_at": sometime()}
                rest.append(exercise := Exercise(set_id=original and original.id, **own, **fields))
                marks, tries = practise(exercise, chance)
                if chance.random() < 0.1:
                    exercise.hidden_by = "an entry in the bin"
                    continue
                if counts and original:
                    standings[user_id, original.reading_id] += marks
                if counts and marks and user_id in learners and exercise.created_at >= joined_at:
                    sections[where := section_of(book, exercise.citation)] += marks + tries
                    stuck[where] |= {user_id} if marks["missed"] or marks["forgotten"] else set()

            conversations.append(conversation := Conversation(id=new_id(), user_id=user_id, book_id=book.id))
            for _ in range(8):
                sources = chance.choices([None, None, book.id, "another"], k=chance.randrange(3))
                quotes = [somewhere(book)["citation"] | {"book_id": source} for source in sources]
                said = {"id": new_id(), "question": "", "answer": "", "found": True, "citations": quotes}
                kind = {
                    "task": chance.choice(["question"] * 3 + ["quiz"]),
                    "mode": chance.choice(["answer", "hint"]),
                }
                rest.append(
                    turn := Turn(conversation_id=conversation.id, created_at=sometime(), **said, **kind)
                )
                asked = turn.task == "question" and user_id in learners and turn.created_at >= joined_at
                if asked and sources and sources[0] != "another":
                    sections[where := section_of(book, quotes[0])]["questions"] += 1
                    stuck[where] |= {user_id} if turn.mode == "hint" else set()
    store(school, [elsewhere], readings, originals, conversations, rest)

    report = school.teacher.json(f"{school.address}/progress", sections=1000)
    assert (report["learner_count"], len(report["learners"]), len(report["readings"])) == (13, 13, 4)
    for learner in report["learners"]:
        assert [each["reading_id"] for each in learner["readings"]] == [r["id"] for r in report["readings"]]
        for standing in learner["readings"]:
            key = learner["id"], standing["reading_id"]
            assert (counts_in(standing), bool(standing["done_at"])) == (standings[key], key in done)
            assert sum(standing[kind] for kind in KINDS) == standing["answered"]
    assert {(each["book_id"], each["title"]) for each in report["sections"]} == set(sections)
    assert len(report["sections"]) == len(sections) > 9
    for section in report["sections"]:
        where = section["book_id"], section["title"]
        tries = {name: section[name] for name in ("attempts", "misses", "questions") if section[name]}
        assert (counts_in(section) | tries, section["learners_stuck"]) == (sections[where], len(stuck[where]))
    assert all(sum(sections.values(), Counter())[kind] for kind in KINDS)
    order = [section["learners_stuck"] for section in report["sections"]]
    assert order == sorted(order, reverse=True)
    assert school.teacher.json(f"{school.address}/progress", sections=3)["sections"] == report["sections"][:3]


@both_databases
def test_the_links_lead_to_every_learner_once(school):
    teacher, address = school.teacher, f"{school.address}/progress"
    tried = {"book_id": school.book["id"], "attempts": 1, "misses": 1, "verdict": "wrong"}
    store(school, [Exercise(user_id=id_, **tried, **card()) for id_ in enrol(school, 199)])
    everyone = [each["id"] for each in teacher.json(f"{school.address}/members") if not each["teaches"]]

    first = teacher.get(address)
    second = teacher.get(first.url.join(first.links["next"]["url"]))
    pages = [first.json(), second.json()]
    assert [[each["id"] for each in page["learners"]] for page in pages] == [everyone[:100], everyone[100:]]
    assert [[each["learners_stuck"] for each in page["sections"]] for page in pages] == [[199], []]
    assert ([page["learner_count"] for page in pages], second.links) == ([200, 200], {})
    assert [each["id"] for each in teacher.json(address, limit=1000)["learners"]] == everyone
    assert teacher.json(address, offset=200)["learners"] == []
    for name, value in [("limit", 0), ("limit", 1001), ("offset", -1), ("offset", 2**63), ("sections", -1)]:
        assert name in problem(teacher.get(address, params={name: value}), 422)


@contextmanager
def rows_loaded():
    """Yields a list, with the number of rows that each select has given to a request."""
    loaded = []

    def note(execution):
        if execution.is_select and "request_id" in get_contextvars():
            result = execution.invoke_statement().freeze()
            loaded.append(len(result.data))
            return result()
        return None

    event.listen(Session, "do_orm_execute", note)
    try:
        yield loaded
    finally:
        event.remove(Session, "do_orm_execute", note)


@both_databases
def test_more_tries_and_questions_take_no_more_statements_or_rows(school):
    address, _ = school.set_reading()
    school.teacher.patch(address, json={"published": True})
    originals = [SetExercise(reading_id=address.rpartition("/")[2], **card(1, 30 + n)) for n in range(40)]
    learners, book_id, services = enrol(school, 5), school.book["id"], school.admin.services
    store(school, originals, [Conversation(id=id_, user_id=id_, book_id=book_id) for id_ in learners])

    def cost_after_trying(some):
        for user_id, original in ((user_id, original) for user_id in learners for original in some):
            tried = card(1, original.citation["start"]) | {"attempts": 2, "misses": 1, "verdict": "wrong"}
            own = [
                Exercise(user_id=user_id, book_id=book_id, set_id=id_, **tried) for id_ in (original.id, None)
            ]
            said = {"question": "", "answer": "", "found": True, "citations": [original.citation]}
            store(school, own, [Turn(id=new_id(), conversation_id=user_id, mode="hint", **said)])
        services.shelf.get(book_id)
        with rows_loaded() as loaded:
            (section,) = school.teacher.json(f"{school.address}/progress")["sections"]
        return section["attempts"], loaded

    (few, for_few), (many, for_many) = cost_after_trying(originals[:1]), cost_after_trying(originals[1:])
    assert (few, many) == (20, 800)
    assert for_many == for_few != []


@pytest.fixture
def endless(monkeypatch):
    """Makes a report count for hours in the database. Returns an event for each, set when it has stopped."""
    begun = []

    def count_on(session, *_):
        numbers = select(literal(0).label("n")).cte(recursive=True)
        numbers = numbers.union_all(select(numbers.c.n + 1).where(numbers.c.n < 2 * 10**9))
        begun.append(stopped := Event())
        try:
            return session.scalar(select(func.count()).select_from(numbers))
        finally:
            stopped.set()

    monkeypatch.setattr(progress, "learner_count", count_on)
    return begun


@both_databases
def test_abandoned_requests_stop_and_do_not_pile_up(school, endless, monkeypatch):
    teacher, reports = school.teacher, school.admin.services.teaching.progress
    asked, ended, of = [], [], reports.of

    async def noted(*arguments):
        asked.append(arguments)
        try:
            return await of(*arguments)
        finally:
            ended.append(arguments)

    def reload():
        browser = socket.create_connection((teacher.base_url.host, teacher.base_url.port))
        headers = f"Host: school\r\nAuthorization: {teacher.headers['Authorization']}"
        browser.sendall(f"GET {school.address}/progress HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        return browser

    monkeypatch.setattr(reports, "of", noted)
    with reload(), reload():
        eventually(lambda: len(endless) == 2)
        with reload(), reload(), reload():
            eventually(lambda: len(asked) == 5)
        eventually(lambda: len(ended) == 3)
        assert [stopped.is_set() for stopped in endless] == [False, False]
    assert [stopped.wait(PATIENCE_S) for stopped in endless] == [True, True]

    monkeypatch.undo()
    assert teacher.json(f"{school.address}/progress")["learner_count"] == 1
