"""Whose a roster's row is, and whether its teacher may enrol them unasked.

An address finds an account. A name finds one only if the row has no address, and outside the class it
leads to no more than an offer.
"""

from typing import NamedTuple

from sqlmodel import Session, col, select

from app.access.tables import Member, Offer, OfferState, RosteredAccount
from app.accounts.names import folded
from app.accounts.service import named
from app.accounts.tables import Role, User
from app.accounts.tokens import is_unused
from app.classes.roster_file import Listed
from app.classes.roster_schemas import Status
from app.classes.tables import SchoolClass

_STATUS_OF = {
    OfferState.OPEN: Status.OFFERED,
    OfferState.DECLINED: Status.DECLINED,
    OfferState.LEFT: Status.LEFT,
}


class Match(NamedTuple):
    status: Status
    user: User | None = None
    offer: Offer | None = None
    """One that was made before."""
    by_name: bool = False


class Matcher:
    """It sees the class as it was when it was made, and changes nothing."""

    def __init__(self, session: Session, school_class: SchoolClass, teacher: User) -> None:
        self._session, self._teacher = session, teacher
        in_class = select(Member, User).join(User).where(Member.class_id == school_class.id)
        members = session.exec(in_class.order_by(col(Member.joined_at))).all()
        self._members = {user.id: user for _, user in members}
        self._member_names = {folded(user.name) for _, user in members}
        self._listed = {member.listed_as: user for member, user in members if member.listed_as}
        offers = session.exec(select(Offer).where(Offer.class_id == school_class.id)).all()
        self._offers = {offer.listed_as: offer for offer in offers}
        self._leavers = {offer.user_id: offer for offer in offers if offer.left_at}

    def match(self, listed: Listed, *, is_new: bool) -> Match:
        """`is_new` is the teacher's word that an account with the same name is someone else's."""
        if user := self._listed.get(listed.key):
            return Match(Status.MEMBER, user)
        if listed.email:
            return self._offered(listed) or self._unused(listed) or self._by_address(listed.email)
        found = self._offered(listed) or self._unused(listed) or self._by_name(listed.name)
        if found.status == Status.NEW:
            return found
        return (Match(Status.NEW, offer=found.offer) if is_new else found)._replace(by_name=True)

    def has_member_named(self, name: str) -> bool:
        return folded(name) in self._member_names

    def _offered(self, listed: Listed) -> Match | None:
        offer = self._offers.get(listed.key)
        return Match(_STATUS_OF[offer.state], offer=offer) if offer else None

    def _unused(self, listed: Listed) -> Match | None:
        """One that this teacher made for such a row, and took out again before anyone had used it."""
        query = (
            select(User)
            .join(RosteredAccount, col(RosteredAccount.user_id) == User.id)
            .where(RosteredAccount.teacher_id == self._teacher.id, RosteredAccount.listed_as == listed.key)
            .where(col(User.id).not_in(select(Member.user_id).join(SchoolClass)))
        )
        made = self._session.exec(query).all()
        user = next((user for user in made if is_unused(self._session, user)), None)
        return Match(Status.NEW, user) if user else None

    def _by_address(self, email: str) -> Match:
        """Of two accounts with one address, the one that the school's own system vouches for."""
        query = select(User).where(User.email == email)
        users = self._session.exec(query.order_by(~col(User.signs_in_elsewhere), col(User.created_at))).all()
        if not users:
            return Match(Status.NEW)
        user = next((user for user in users if user.id in self._members), users[0])
        return self._known(user) or Match(Status.ENROLLED if self._may_enrol(user) else Status.OFFERED, user)

    def _by_name(self, name: str) -> Match:
        if user := named(self._session, name):
            return self._known(user) or Match(Status.OFFERED, user)
        return Match(Status.NEW)

    def _known(self, user: User) -> Match | None:
        if user.id in self._members:
            return Match(Status.MEMBER, user)
        offer = self._leavers.get(user.id)
        return Match(_STATUS_OF[offer.state], offer=offer) if offer else None

    def _may_enrol(self, user: User) -> bool:
        """An admin may enrol any learner, and a teacher those whom they teach already."""
        taught = select(Member.class_id).where(Member.user_id == self._teacher.id, col(Member.teaches))
        theirs = select(Member).join(SchoolClass).where(col(Member.class_id).in_(taught))
        return user.role == Role.LEARNER and (
            self._teacher.role == Role.ADMIN
            or self._session.exec(theirs.where(Member.user_id == user.id)).first() is not None
        )
