"""What an exercise keeps of its replies: the first, the unmarked, and the learner's own verdicts."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import product

import pytest
import sqlalchemy as sa

from app.db import Database, database_url
from app.practice.schedule import overrule, record_attempt
from app.practice.tables import Exercise
from app.study.mastery import mastery_of
from tests import primer
from tests.conftest import both_databases

START = datetime(2030, 1, 1, tzinfo=UTC)
VERDICTS = ["right", "partly", "wrong", "unmarked"]


def after(*steps):
    """A step is the marker's verdict on a reply, or the learner's own, as in "I was right"."""
    exercise = Exercise(citation={"page": 1, "start": 30})
    for step in steps:
        apply = overrule if step.startswith("I was") else record_attempt
        apply(exercise, step.split()[-1], START)
    return exercise


@pytest.mark.parametrize(
    ("steps", "right_first"),
    [
        ([], None),
        (["right"], True),
        (["right", "I was right"], True),
        (["right", "wrong"], True),
        (["right", "right", "I was wrong"], True),
        (["right", "I was wrong"], False),
        (["wrong", "right"], False),
        (["partly", "right"], False),
        (["unmarked", "right"], False),
        (["wrong", "I was right"], False),
        (["wrong", "I was right", "I was right"], False),
        (["unmarked", "I was right", "right"], False),
    ],
)
def test_only_the_marker_makes_a_first_try_right(steps, right_first):
    assert after(*steps).right_first is right_first


@pytest.mark.parametrize("earlier", [[], ["wrong"], ["right"], ["right", "right"]])
def test_an_unmarked_reply_is_no_lapse(earlier):
    exercise = after(*earlier)
    memory, misses, due_at = exercise.memory, exercise.misses, exercise.due_at or START
    assert record_attempt(exercise, "unmarked", START) == max(due_at, START + timedelta(days=1))
    assert (exercise.memory, exercise.misses) == (memory, misses)


def test_the_learner_s_verdict_on_an_unmarked_reply_schedules_it():
    missed = after("right", "unmarked", "I was wrong")
    assert (missed.due_at, missed.attempts, missed.misses) == (START + timedelta(minutes=10), 2, 1)


def test_unmarked_replies_count_neither_for_mastery_nor_against_it():
    def chapter(*verdicts):
        row = mastery_of(primer.loaded(), [after(verdict) for verdict in verdicts], START)[0]
        return row.state, row.known, row.tried, row.unmarked

    assert chapter(*["right"] * 3, *["unmarked"] * 2) == ("mastered", 3, 3, 2)
    assert chapter(*["right"] * 3, *["wrong"] * 2) == ("learning", 3, 5, 0)
    assert chapter(*["unmarked"] * 3) == ("learning", 0, 0, 3)


@both_databases
def test_an_upgrade_derives_every_first_try_that_the_counts_prove_and_no_other(settings):
    tries = [[verdict, *own] for verdict in VERDICTS for own in ([], ["I was right"], ["I was wrong"])]
    possible = {}
    for history in (history for length in range(4) for history in product(tries, repeat=length)):
        exercise = after(*(step for one in history for step in one))
        kept = exercise.attempts, exercise.misses, exercise.verdict, exercise.self_marked
        possible.setdefault(kept, set()).add(exercise.right_first)
    # Before schema 0007, no verdict was kept.
    possible |= {(1, 1, None, False): {False}, (2, 1, None, False): {True, False}}

    settings().data_dir.mkdir()
    with closing(Database(database_url(settings()))) as database:
        database.upgrade("0008")
        old = sa.MetaData()
        old.reflect(database.engine)
        made = {"created_at": START}
        book = {"id": "b", "sha256": "", "filename": "", "size_bytes": 9, "reading_warnings": []}
        card = {"user_id": "u", "book_id": "b", "kind": "cloze", "prompt": "", "expected": "", "citation": {}}
        card |= {"memory": "latest", "earlier_memory": "earlier"}
        names = ("attempts", "misses", "verdict", "self_marked")
        with database.engine.begin() as connection:
            connection.execute(
                old.tables["users"].insert(), made | {"id": "u", "name": "U", "role": "learner"}
            )
            connection.execute(old.tables["books"].insert(), made | book)
            rows = [made | card | dict(zip(names, kept, strict=True), id=str(kept)) for kept in possible]
            connection.execute(old.tables["exercises"].insert(), rows)
        database.upgrade()
        with database.session() as session:
            upgraded = {kept: session.get_one(Exercise, str(kept)) for kept in possible}

    for kept, firsts in possible.items():
        assert upgraded[kept].right_first is (firsts.pop() if len(firsts) == 1 else None), kept
        assert upgraded[kept].memory == ("earlier" if "unmarked" in kept else "latest")
