"""Whose work a deletion would take, so that it can be said beforehand."""

from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, false, union
from sqlmodel import Session, col, func, select

from app.access.tables import Member
from app.accounts.tables import Role, User
from app.bin.belonging import Kind, under
from app.classes.tables import Reading, ReadingDone, SchoolClass
from app.practice.tables import Exam, Exercise
from app.study.tables import Note
from app.tutor.history.tables import Conversation


class LosingClass(BaseModel):
    name: str
    teachers: list[str]
    readings: int
    yours: bool = Field(description="Whether the caller teaches it.")


class Losses(BaseModel):
    """All counts but `readings` are of other people's work."""

    people: int
    marks: int = Field(description="Exercises that they have answered.")
    notes: int
    conversations: int
    exams: int
    readings: int
    classes: list[LosingClass] = Field(description="Those that would lose readings.")


def losses(session: Session, kind: Kind, thing_id: str, user: User) -> Losses:
    taken = under(kind, thing_id)
    readings = taken.get(Reading, false())
    conditions: dict[Any, ColumnElement[bool]] = {
        Exercise: taken.get(Exercise, false()) & (col(Exercise.attempts) > 0) & ~col(Exercise.discarded),
        ReadingDone: col(ReadingDone.reading_id).in_(select(Reading.id).where(readings)),
        **{table: taken.get(table, false()) for table in (Note, Conversation, Exam)},
    }
    owners = {
        table: select(table.user_id).where(condition, table.user_id != user.id)
        for table, condition in conditions.items()
    }

    def count(query: Any) -> int:
        return session.exec(select(func.count()).select_from(query.subquery())).one()

    classes = losing_classes(session, readings, user)
    return Losses(
        people=count(union(*owners.values())),
        marks=count(owners[Exercise]),
        notes=count(owners[Note]),
        conversations=count(owners[Conversation]),
        exams=count(owners[Exam]),
        readings=sum(each.readings for each in classes),
        classes=classes,
    )


def losing_classes(session: Session, readings: ColumnElement[bool], user: User) -> list[LosingClass]:
    query = (
        select(SchoolClass.id, SchoolClass.name, func.count(col(Reading.id))).join(Reading).where(readings)
    )
    found = []
    for class_id, name, count in session.exec(
        query.group_by(col(SchoolClass.id)).order_by(SchoolClass.name)
    ).all():
        teaching = select(User.id, User.name).join(Member).where(Member.class_id == class_id, Member.teaches)
        teaching = teaching.where(User.role != Role.LEARNER)  # One who is a learner again teaches nothing.
        teachers = dict(session.exec(teaching.order_by(User.name)).all())
        found.append(
            LosingClass(
                name=name, teachers=list(teachers.values()), readings=count, yours=user.id in teachers
            )
        )
    return found
