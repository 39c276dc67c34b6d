import random
from datetime import timedelta

import pytest
from sqlmodel import SQLModel, select, update

from app.bin.belonging import under
from app.db import now
from app.db.hiding import BinEntry, Hideable
from app.library.tables import Book, Page
from app.practice.tables import Exercise
from tests import books, primer
from tests.conftest import both_databases
from tests.support import eventually, problem
from workers.relocating import relocate

NOTE = {"selection": {"text": "Kneading builds gluten"}, "text": "a private thought"}


class Course:
    """A school whose learner has done one of everything."""

    def __init__(self, school):
        self.school, learner, book_id = school, school.learner, school.book["id"]
        self.reading, set_exercises = school.set_reading()
        school.teacher.patch(self.reading, json={"published": True})
        self.copy, *_ = learner.create(f"{self.reading}/practice")["exercises"]
        learner.create(f"/v1/practice/{self.copy['id']}/attempts", reply=set_exercises[0]["expected"])
        learner.put(f"{self.reading}/done", json={"done": True})
        book = f"/v1/books/{book_id}"
        learner.ask(school.book, "Why does dough rise?")
        learner.put(f"{book}/place", json={"page": 2})
        learner.create(f"{book}/exams", count=1, sections=[2])
        own = learner.create(f"{book}/practice", count=1, scope={"section": 2})["exercises"][0]
        addresses = {
            "book": book,
            "class": school.address,
            "class_book": f"{school.address}/books/{book_id}",
            "reading": self.reading,
            "set_exercise": f"{self.reading}/exercises/{set_exercises[0]['id']}",
            "exercise": f"/v1/practice/{own['id']}",
            "note": f"/v1/notes/{learner.create(f'{book}/notes', **NOTE)['id']}",
        }
        self.addresses = addresses
        self.ids = {kind: address.rpartition("/")[2] for kind, address in addresses.items()}
        self.ids["class_book"] = f"{self.ids['class']}.{book_id}"

    def keeper(self, kind):
        return self.school.learner if kind in ("exercise", "note") else self.school.teacher

    def delete(self, kind):
        return self.keeper(kind).delete(self.addresses[kind])

    def restore(self, kind):
        return self.keeper(kind).post(f"/v1/bin/{self.ids[kind]}/restore")

    def purge(self, kind):
        return self.keeper(kind).delete(f"/v1/bin/{self.ids[kind]}")

    def deck(self):
        return {each["id"] for each in self.school.learner.json("/v1/practice")}

    def seen(self):
        """All that the two can see of it."""
        school, book = self.school, self.addresses["book"]
        own = ("classes", "practice", "exams", "conversations", "me/places")
        routes = [*(f"/v1/{each}" for each in own), f"{book}/notes", f"{school.address}/readings"]
        taught = [f"{school.address}/progress", f"{school.address}/books", f"{self.reading}/exercises"]
        replies = [*map(school.learner.get, routes), *map(school.teacher.get, taught)]
        return [reply.json() if reply.is_success else None for reply in replies]


@pytest.fixture
def course(school):
    return Course(school)


@both_databases
def test_each_thing_comes_back_with_all_that_went_with_it(course):
    before = course.seen()
    for kind, entry_id in course.ids.items():
        assert course.delete(kind).status_code == 204
        assert course.seen() != before, kind
        problem(course.delete(kind), 404)
        (entry,) = course.keeper(kind).json("/v1/bin")
        assert (entry["id"], entry["kind"], entry["by_you"]) == (entry_id, kind, True)
        assert course.restore(kind).json() == entry
        assert (course.seen(), course.keeper(kind).json("/v1/bin")) == (before, []), kind


@both_databases
def test_what_shows_depends_on_what_is_in_the_bin_and_not_on_how_it_got_there(course):
    rng, binned, published, seen = random.Random(0), set(), True, {}
    for _ in range(70):
        if (kind := rng.choice([*course.ids, "withdrawal"])) == "withdrawal":
            published ^= course.school.teacher.patch(
                course.reading, json={"published": not published}
            ).is_success
        elif kind in binned:
            binned -= {kind} if course.restore(kind).is_success else set()
        elif course.delete(kind).is_success:
            binned.add(kind)
        state = course.seen()
        assert seen.setdefault((frozenset(binned), published), state) == state
    assert 10 < len(seen) < 60, "some states must have been reached twice"


def test_nothing_of_a_binned_book_shows_and_a_note_in_it_waits_for_the_book(course):
    course.delete("note")
    course.delete("book")
    assert course.seen()[1:] == [[], [], [], [], None, [], course.seen()[7], [], None]
    assert course.school.learner.json("/v1/bin") == []
    problem(course.restore("note"), 404)
    problem(course.school.admin.try_ask(course.school.book, "Why does dough rise?"), 404)
    course.restore("book")
    assert course.school.learner.json(f"{course.addresses['book']}/notes") == []
    assert course.restore("note").json()["title"] == NOTE["text"]


def test_only_those_who_could_delete_a_thing_see_it_in_the_bin(course):
    school = course.school
    with school.admin.learner("Teacher 2", "teacher") as other:
        for kind in course.ids:
            course.delete(kind)
            is_own = course.keeper(kind) is school.learner
            for outsider in (other, *((school.teacher, school.admin) if is_own else (school.learner,))):
                assert outsider.json("/v1/bin") == []
                problem(outsider.post(f"/v1/bin/{course.ids[kind]}/restore"), 404)
                problem(outsider.delete(f"/v1/bin/{course.ids[kind]}"), 404)
            school.admin.delete("/v1/bin").raise_for_status()
            course.restore(kind).raise_for_status()


@both_databases
def test_the_losses_say_whose_work_goes(course):
    def losses(kind):
        found = course.school.teacher.json(f"{course.addresses[kind]}/losses")
        return [found[name] for name in ("people", "marks", "notes", "conversations", "exams", "readings")]

    assert losses("book") == [1, 1, 1, 1, 1, 1]
    assert losses("class") == losses("class_book") == losses("reading") == [1, 1, 0, 0, 0, 1]
    assert losses("set_exercise") == [1, 1, 0, 0, 0, 0]
    course.school.teacher.patch(course.reading, json={"published": False})
    assert losses("set_exercise") == [1, 1, 0, 0, 0, 0]
    course.delete("reading")
    assert losses("class") == [1, 1, 0, 0, 0, 1], "it would take what is in the bin with it"
    course.purge("reading")
    assert losses("class") == [0] * 6


def test_a_teacher_cannot_delete_a_book_from_under_a_colleague_s_class(school):
    with school.admin.learner("Teacher 2", "teacher") as owner:
        book = owner.add(books.SMALL, restricted=False)
        address = f"/v1/books/{book['id']}"
        school.teacher.put(f"{school.address}/books/{book['id']}", json={}).raise_for_status()
        school.teacher.create(f"{school.address}/readings", book_id=book["id"])
        assert owner.json(f"{address}/losses")["classes"] == [
            {"name": "Year 9", "teachers": ["Teacher 1"], "readings": 1, "yours": False}
        ]
        assert "Ask Teacher 1" in problem(owner.delete(address), 409)
        school.teacher.delete(f"{school.address}/books/{book['id']}")
        owner.put(f"{address}/access", json={"restricted": True}).raise_for_status()
        problem(owner.delete(address), 409)  # The readings can still be restored.
        school.teacher.delete("/v1/bin")
        assert owner.delete(address).status_code == 204


@both_databases
@pytest.mark.parametrize("kind", ["book", "class", "class_book", "reading", "set_exercise", "note"])
def test_emptying_the_bin_removes_a_thing_for_good(course, kind):
    course.delete(kind)
    shown = course.seen()
    assert course.keeper(kind).delete("/v1/bin").status_code == 204
    assert course.seen() == shown
    problem(course.restore(kind), 404)
    with course.school.admin.services.core.database.session(hidden_too=True) as session:
        for table in Hideable.__subclasses__():
            assert not session.exec(select(table).where(table.hidden_by.is_not(None))).all()
        assert (session.get(Exercise, course.copy["id"]) is not None) == (kind in ("class", "note"))


def test_learners_keep_the_homework_that_they_answered_in_a_deleted_class(course):
    course.delete("class")
    assert course.deck() == {course.copy["id"], course.ids["exercise"]}
    course.purge("class")
    assert course.school.learner.delete(f"/v1/practice/{course.copy['id']}").status_code == 204


def test_learners_keep_it_though_the_class_goes_for_good_while_its_book_is_in_the_bin(course):
    for step in (course.delete, course.purge):
        step("class").raise_for_status()
        course.delete("book")
    course.restore("book")
    assert course.copy["id"] in course.deck()


def test_homework_that_is_discarded_while_its_class_is_in_the_bin_keeps_its_mark(course):
    before, learner = course.seen(), course.school.learner
    course.delete("class")
    learner.delete(f"/v1/practice/{course.copy['id']}").raise_for_status()
    learner.delete("/v1/bin")
    course.restore("class")
    assert course.seen()[7] == before[7]
    learner.create(f"{course.reading}/practice")
    assert course.seen() == before


def test_a_teacher_who_is_made_a_learner_cannot_delete_their_book_from_under_the_class(course):
    course.school.admin.patch("/v1/users/Teacher 1", json={"role": "learner"}).raise_for_status()
    assert "Year 9" in problem(course.delete("book"), 409)


def test_a_class_with_readings_keeps_a_book_that_its_owner_restricts(school):
    with school.admin.learner("Teacher 2", "teacher") as owner, school.admin.learner("Learner 2") as outsider:
        book = owner.add(books.SMALL, restricted=False)
        school.teacher.put(f"{school.address}/books/{book['id']}", json={}).raise_for_status()
        reading = school.teacher.create(f"{school.address}/readings", book_id=book["id"])
        owner.put(f"/v1/books/{book['id']}/access", json={"restricted": True}).raise_for_status()
        assert (school.teacher.json(f"{school.address}/readings"), outsider.json("/v1/books")) == (
            [reading],
            [],
        )


def test_the_bin_empties_itself_after_thirty_days(course):
    services = course.school.admin.services
    folder = services.core.store.folder(course.ids["book"])
    course.delete("book")
    for days, is_kept in ((29.9, True), (30.1, False)):
        with services.core.database.session() as session:
            session.exec(update(BinEntry).values(deleted_at=now() - timedelta(days=days)))
        services.expire()
        services.discards.tidy()
        assert (folder.exists(), NOTE["text"] in course.school.learner.get("/v1/me/export").text) == (
            is_kept,
        ) * 2


def test_erasing_one_s_data_reaches_into_the_bin(course):
    course.delete("note")
    course.delete("book")
    course.school.learner.delete("/v1/me/data").raise_for_status()
    course.restore("book")
    assert (course.school.learner.json("/v1/bin"), course.deck()) == ([], set())
    assert NOTE["text"] not in course.school.learner.get("/v1/me/export").text


def test_a_book_put_back_in_a_class_brings_its_readings(course):
    before = course.seen()
    course.delete("class_book")
    course.school.instruct()
    assert (course.seen(), course.school.teacher.json("/v1/bin")) == (before, [])


def test_the_same_file_uploaded_again_is_a_new_book_and_the_old_one_can_still_come_back(course):
    teacher = course.school.teacher
    course.delete("book")
    again = teacher.add(primer.PDF)
    assert (again["status"], course.school.learner.json("/v1/books")) == ("ready", [])
    course.restore("book").raise_for_status()
    assert {book["id"] for book in teacher.json("/v1/books")} == {again["id"], course.ids["book"]}
    assert teacher.get(f"{course.addresses['book']}/file").content == primer.PDF


def test_a_book_that_is_deleted_while_it_is_read_is_finished_once_restored(api):
    book = api.upload(books.book(60)).json()
    eventually(lambda: api.json(f"/v1/books/{book['id']}")["status"] != "queued")
    api.delete(f"/v1/books/{book['id']}").raise_for_status()
    assert api.add(books.SMALL)["status"] == "ready"
    api.post(f"/v1/bin/{book['id']}/restore").raise_for_status()
    assert api.settled(book["id"])["status"] == "ready"


def test_an_exam_answer_that_arrives_while_its_book_is_in_the_bin_is_kept(course):
    learner = course.school.learner
    (exam,) = learner.json("/v1/exams")
    course.delete("book")
    learner.put(f"/v1/exams/{exam['id']}/replies/1", json={"reply": "late"}).raise_for_status()
    course.restore("book")
    assert learner.json(f"/v1/exams/{exam['id']}")["questions"][0]["reply"] == "late"


def test_a_note_in_the_bin_follows_its_words_when_the_book_is_read_again(course):
    course.delete("note")
    pages = [
        Page(page=n, label=str(n), text=f"A new heading\n{text}") for n, text in enumerate(primer.TEXTS, 1)
    ]
    with course.school.admin.services.core.database.session() as session:
        relocate(session, session.get(Book, course.ids["book"]), pages, [])
    course.restore("note")
    ((cited,),) = (
        note["citations"] for note in course.school.learner.json(f"{course.addresses['book']}/notes")
    )
    assert pages[0].text[cited["start"] : cited["end"]].startswith(NOTE["selection"]["text"])


def test_a_learner_s_binned_book_takes_their_room_until_the_bin_is_emptied(serve):
    with serve(learner_upload_mb=1).learner("Learner 1") as learner:
        learner.delete(f"/v1/books/{learner.add(books.SMALL)['id']}")
        assert learner.json("/v1/me/uploads")["used_bytes"] == len(books.SMALL)
        learner.delete("/v1/bin")
        assert learner.json("/v1/me/uploads")["used_bytes"] == 0


def test_whatever_a_user_keeps_in_a_book_or_a_class_goes_to_the_bin_with_it():
    covered = {table.__tablename__ for kind in ("book", "class") for table in under(kind, "")}
    personal = {
        name
        for name, table in SQLModel.metadata.tables.items()
        if "user_id" in table.c
        and {key.column.table.name for key in table.foreign_keys} & {"books", "classes"}
    }
    assert personal - covered == {"offers", "readers"}, "these are reached only through their class or book"
