"""Classes and who is in them. To anyone else, a class does not exist."""

import secrets
from collections.abc import Sequence

from sqlmodel import Session, col, func, select

from app.access.tables import ClassBook, Member, Offer, OfferState
from app.accounts import names, tokens
from app.accounts.service import named
from app.accounts.tables import Role, User
from app.classes.schemas import ClassView, MemberView
from app.classes.tables import SchoolClass
from app.clean_text import one_line
from app.db import Database, now
from app.errors import ConflictError, ForbiddenError, NotFoundError, UnknownIdError

MOST_LEARNERS = 1000
MEMBERSHIP_LOCK = "names"
"""A roster makes accounts and members in one transaction, so members change under the accounts' lock."""


class Classes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, teacher: User, name: str) -> SchoolClass:
        """One of the same name that the teacher has, and that is still empty, is not made twice."""
        name, others = names.checked(name), select(Member.class_id).where(Member.user_id != teacher.id)
        own = select(SchoolClass).join(Member).where(Member.user_id == teacher.id, SchoolClass.name == name)
        empty = (col(SchoolClass.id).not_in(others), col(SchoolClass.id).not_in(select(ClassBook.class_id)))
        with self._database.session(exclusive=f"classes of {teacher.id}") as session:
            twin = session.exec(own.where(*empty)).first()
            session.add(created := twin or SchoolClass(name=name, join_code=_new_code()))
            session.flush()
            enrol(session, created, teacher, teaches=True)
        return created

    def of(self, user: User) -> list[ClassView]:
        """By name. An admin has them all."""
        query = select(SchoolClass).order_by(func.lower(SchoolClass.name))
        if user.role != Role.ADMIN:
            query = query.join(Member).where(Member.user_id == user.id)
        with self._database.session() as session:
            return [_view(session, each, user) for each in session.exec(query).all()]

    def view(self, school_class: SchoolClass, user: User) -> ClassView:
        with self._database.session() as session:
            return _view(session, school_class, user)

    def attended(self, user: User, class_id: str) -> SchoolClass:
        """One that the user learns or teaches in."""
        with self._database.session() as session:
            found = session.get(SchoolClass, class_id)
            if found and (user.role == Role.ADMIN or session.get(Member, (class_id, user.id))):
                return found
        raise UnknownIdError(f"You have no class with the id '{class_id}'. GET /v1/classes lists yours.")

    def taught(self, user: User, class_id: str) -> SchoolClass:
        if not self.teaches(user, found := self.attended(user, class_id)):
            raise ForbiddenError("Only a teacher of this class may do this.")
        return found

    def teaches(self, user: User, school_class: SchoolClass) -> bool:
        with self._database.session() as session:
            return _teaches(session, school_class, user)

    def rename(self, school_class: SchoolClass, name: str) -> SchoolClass:
        with self._database.session() as session:
            (held := session.get_one(SchoolClass, school_class.id)).name = names.checked(name)
        return held

    def set_link(self, school_class: SchoolClass, *, is_open: bool) -> SchoolClass:
        """Any earlier link stops working."""
        with self._database.session() as session:
            (held := session.get_one(SchoolClass, school_class.id)).join_code = (
                _new_code() if is_open else None
            )
        return held

    def behind(self, code: str) -> SchoolClass:
        with self._database.session() as session:
            if found := session.exec(select(SchoolClass).where(SchoolClass.join_code == code)).first():
                return found
        raise NotFoundError("This link has been closed or is incomplete. Ask your teacher for a new one.")

    def join(self, school_class: SchoolClass, user: User) -> None:
        """Joining again changes nothing."""
        with self._database.session(exclusive=MEMBERSHIP_LOCK) as session:
            enrol(session, school_class, user)

    def add_teacher(self, school_class: SchoolClass, name: str) -> None:
        """It binds them to nothing, so they are not asked. Nothing is told of another class's learner."""
        with self._database.session(exclusive=MEMBERSHIP_LOCK) as session:
            user = named(session, name)
            if user and user.role != Role.LEARNER:
                enrol(session, school_class, user, teaches=True)
            elif user and session.get(Member, (school_class.id, user.id)):
                raise ConflictError(f"{user.name} is a learner. Ask an admin to make them a teacher first.")
            else:
                raise NotFoundError(
                    f"No teacher is named '{one_line(name)}'. "
                    "Check the name, or ask an admin to make them a teacher."
                )

    def for_course(self, course: str, name: str, user: User, *, teaches: bool) -> SchoolClass | None:
        """The class of a learning platform's course, made when first needed, with the user in that role.

        None while it is in the bin. A teacher of the course still joins it, and so can restore it.
        """
        with self._database.session(exclusive=MEMBERSHIP_LOCK, hidden_too=True) as session:
            found = session.exec(select(SchoolClass).where(SchoolClass.course == course)).first()
            if found and found.hidden_by and not teaches:
                return None
            session.add(found := found or SchoolClass(name=names.checked(name), course=course))
            session.flush()
            enrol(session, found, user, teaches=teaches)
            member = session.get_one(Member, (found.id, user.id))
            member.teaches, member.hidden_by = teaches, found.hidden_by
        return None if found.hidden_by else found

    def teacher_names(self, school_class: SchoolClass) -> list[str]:
        with self._database.session() as session:
            return teacher_names(session, school_class)

    def members(self, school_class: SchoolClass) -> list[MemberView]:
        """Teachers first, then by name."""
        with self._database.session() as session:
            return [
                MemberView(
                    id=user.id,
                    name=user.name,
                    teaches=member.teaches,
                    may_be_invited=member.made_here and tokens.is_unused(session, user),
                    joined_at=member.joined_at,
                    left_at=member.left_at,
                )
                for member, user in _members(session, school_class)
            ]

    def member(self, school_class: SchoolClass, user_id: str) -> MemberView:
        if found := next((member for member in self.members(school_class) if member.id == user_id), None):
            return found
        raise _no_member(user_id)

    def dismiss(self, school_class: SchoolClass, user_id: str) -> None:
        with self._database.session(exclusive=MEMBERSHIP_LOCK) as session:
            _take_out(session, school_class, user_id)

    def leave(self, school_class: SchoolClass, user: User) -> None:
        """A learner's leaving stays on show, since it lifts hints only. No roster brings them back."""
        with self._database.session(exclusive=MEMBERSHIP_LOCK) as session:
            if not (member := _take_out(session, school_class, user.id)).teaches:
                offer = Offer(class_id=school_class.id, user_id=user.id, name=user.name, left_at=now())
                offer.state, offer.listed_as = OfferState.LEFT, member.listed_as
                session.add(offer)


def enrol(
    session: Session,
    school_class: SchoolClass,
    user: User,
    *,
    teaches: bool = False,
    made_here: bool = False,
    listed_as: str | None = None,
) -> None:
    """The user's offers from the class are spent, whichever way they come in."""
    if member := session.get(Member, (school_class.id, user.id)):
        member.teaches |= teaches
    elif not teaches and learner_count(session, school_class) >= MOST_LEARNERS:
        raise ConflictError(f"A class may have {MOST_LEARNERS:,} learners, and this one is full.")
    else:
        member = Member(class_id=school_class.id, user_id=user.id, teaches=teaches, made_here=made_here)
        session.add(member)
    member.listed_as = member.listed_as or listed_as
    theirs = select(Offer).where(Offer.class_id == school_class.id, Offer.user_id == user.id)
    for offer in session.exec(theirs).all():
        member.listed_as = member.listed_as or offer.listed_as
        member.left_at = offer.left_at or member.left_at
        session.delete(offer)


def _take_out(session: Session, school_class: SchoolClass, user_id: str) -> Member:
    if (member := session.get(Member, (school_class.id, user_id))) is None:
        raise _no_member(user_id)
    if member.teaches and len(teacher_names(session, school_class)) == 1:
        raise ConflictError("A class needs a teacher. Add another first, or delete the class.")
    session.delete(member)
    return member


def _no_member(user_id: str) -> UnknownIdError:
    return UnknownIdError(f"Nobody in this class has the id '{user_id}'. List its members.")


def _new_code() -> str:
    return secrets.token_urlsafe(12)


def _teaches(session: Session, school_class: SchoolClass, user: User) -> bool:
    """One who has been made a learner again teaches nothing."""
    member = session.get(Member, (school_class.id, user.id))
    return user.role == Role.ADMIN or (user.role == Role.TEACHER and member is not None and member.teaches)


def _members(session: Session, school_class: SchoolClass) -> Sequence[tuple[Member, User]]:
    query = select(Member, User).join(User).where(Member.class_id == school_class.id)
    return session.exec(query.order_by(~col(Member.teaches), col(User.name_key))).all()


def teacher_names(session: Session, school_class: SchoolClass) -> list[str]:
    query = select(User.name).join(Member).where(Member.class_id == school_class.id, col(Member.teaches))
    return list(session.exec(query.order_by(col(User.name_key))))


def learner_count(session: Session, school_class: SchoolClass) -> int:
    query = select(func.count()).where(Member.class_id == school_class.id, ~col(Member.teaches))
    return session.exec(query).one()


def _view(session: Session, school_class: SchoolClass, user: User) -> ClassView:
    teaches, code = _teaches(session, school_class, user), school_class.join_code
    return ClassView(
        id=school_class.id,
        name=school_class.name,
        teaches=teaches,
        teachers=teacher_names(session, school_class),
        learners=learner_count(session, school_class),
        join_link=f"/#/enrol/{code}" if teaches and code else None,
    )
