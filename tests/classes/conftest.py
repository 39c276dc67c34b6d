from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from tests import primer
from tests.support import Api


@dataclass
class School:
    """A teacher's class, which has one learner and the teacher's own book."""

    admin: Api
    teacher: Api
    learner: Api
    book: dict
    address: str

    def instruct(self, **guidance):
        self.teacher.put(f"{self.address}/books/{self.book['id']}", json=guidance).raise_for_status()

    def set_reading(self, kind="question", **fields):
        """Returns its address and its exercises."""
        new = {"book_id": self.book["id"], "scope": {"section": 1}, **fields}
        address = f"{self.address}/readings/{self.teacher.create(f'{self.address}/readings', **new)['id']}"
        return address, self.teacher.create(f"{address}/exercises", count=3, kind=kind)


@pytest.fixture
def school(api):
    with ExitStack() as stack:
        teacher = stack.enter_context(api.learner("Teacher 1", role="teacher"))
        learner = stack.enter_context(api.learner("Learner 1"))
        created = teacher.create("/v1/classes", name="Year 9")
        learner.create("/v1/classes/join", code=created["join_link"].rpartition("/")[2])
        school = School(api, teacher, learner, teacher.add(primer.PDF), f"/v1/classes/{created['id']}")
        school.instruct()
        yield school
