"""Bring learners into a class: a list at a time, or one who has the link and no account yet."""

from collections.abc import Collection
from dataclasses import asdict

from sqlmodel import Session

from app.access.tables import Offer, RosteredAccount
from app.accounts import passwords
from app.accounts.service import add_user, free_name
from app.accounts.sign_in import BrowserSession, begin, invite
from app.accounts.tables import Role, User
from app.classes.matching import Match, Matcher
from app.classes.offers import Offers
from app.classes.roster_file import Listed, RosterFile
from app.classes.roster_schemas import Enrolled, PreviewRow, RosterPreview, Status
from app.classes.service import MEMBERSHIP_LOCK, MOST_LEARNERS, enrol
from app.classes.tables import SchoolClass
from app.db import Database
from app.errors import InvalidInputError


class Roster:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.offers = Offers(database)

    def preview(
        self, school_class: SchoolClass, teacher: User, file: RosterFile, new_rows: Collection[int]
    ) -> RosterPreview:
        """What `enrol` would do."""
        _require_room(file)
        rows = {each.row: PreviewRow(**asdict(each)) for each in file.rows}
        with self._database.session() as session:
            matcher = Matcher(session, school_class, teacher)
            for each in file.learners:
                match, row = matcher.match(each, is_new=each.row in new_rows), rows[each.row]
                row.status, row.by_name = match.status, match.by_name
                row.has_namesake = match.status == Status.NEW and matcher.has_member_named(each.name)
        return RosterPreview(
            encoding=file.encoding,
            available=file.available,
            columns=file.columns,
            rows=list(rows.values()),
            problem=file.problem,
        )

    def enrol(
        self, school_class: SchoolClass, teacher: User, file: RosterFile, new_rows: Collection[int]
    ) -> list[Enrolled]:
        """All of them, or none."""
        _require_room(file)
        if file.problem:
            raise InvalidInputError(file.problem)
        with self._database.session(exclusive=MEMBERSHIP_LOCK) as session:
            matcher = Matcher(session, school_class, teacher)
            # Every row is matched first, so that none is taken for the account that another one makes.
            matches = [(each, matcher.match(each, is_new=each.row in new_rows)) for each in file.learners]
            return [_carry_out(session, school_class, teacher, *match) for match in matches]

    def sign_up(self, school_class: SchoolClass, name: str, password: str) -> BrowserSession:
        password_hash = passwords.hashed(password)
        with self._database.session(exclusive=MEMBERSHIP_LOCK) as session:
            (user := add_user(session, name, Role.LEARNER)).password_hash = password_hash
            enrol(session, school_class, user)
            return begin(session, user)


def _require_room(file: RosterFile) -> None:
    if (count := sum(not each.skipped for each in file.rows)) > MOST_LEARNERS:
        raise InvalidInputError(f"The roster lists {count:,}, and a class holds {MOST_LEARNERS:,}.")


def _carry_out(
    session: Session, school_class: SchoolClass, teacher: User, listed: Listed, match: Match
) -> Enrolled:
    if match.status == Status.NEW:
        if match.offer and not match.offer.left_at:
            session.delete(match.offer)  # it went to a namesake
        user = match.user or _new_account(session, teacher, listed)
        enrol(session, school_class, user, made_here=True, listed_as=listed.key)
        # Only an unused account gets a link, since a link gives the account away.
        return Enrolled(id=user.id, name=user.name, link=invite(session, user).link, status=match.status)
    if match.offer:
        return Enrolled(id=match.offer.id, name=listed.name, link=None, status=match.status)
    assert match.user
    if match.status == Status.OFFERED:
        offer = Offer(
            class_id=school_class.id,
            user_id=match.user.id,
            name=listed.name,
            email=listed.email,
            listed_as=listed.key,
        )
        session.add(offer)
        return Enrolled(id=offer.id, name=listed.name, link=None, status=match.status)
    enrol(session, school_class, match.user, listed_as=listed.key)
    return Enrolled(id=match.user.id, name=match.user.name, link=None, status=match.status)


def _new_account(session: Session, teacher: User, listed: Listed) -> User:
    user = add_user(session, free_name(session, listed.name), Role.LEARNER, listed.email)
    session.add(RosteredAccount(user_id=user.id, teacher_id=teacher.id, listed_as=listed.key))
    return user
