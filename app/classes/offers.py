"""Places in a class that wait for a learner's consent. Until it is given, the class has no hold on them."""

from sqlmodel import Session, col, select

from app.access.tables import ClassBook, Offer, OfferState
from app.accounts.tables import User
from app.classes.roster_schemas import OfferMade, OfferReceived
from app.classes.service import MEMBERSHIP_LOCK, enrol, teacher_names
from app.classes.tables import SchoolClass
from app.db import Database, now
from app.errors import UnknownIdError


class Offers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def received(self, user: User) -> list[OfferReceived]:
        """The open ones, oldest first. Two rows of a class's rosters may lead to one person, who sees one."""
        query = select(Offer, SchoolClass).join(SchoolClass).order_by(col(Offer.changed_at))
        with self._database.session() as session:
            rows = session.exec(query.where(Offer.user_id == user.id, Offer.state == OfferState.OPEN))
            by_class = {school_class.id: (offer, school_class) for offer, school_class in rows}
            return [_received(session, *each) for each in by_class.values()]

    def accept(self, user: User, offer_id: str) -> SchoolClass:
        with self._database.session(exclusive=MEMBERSHIP_LOCK) as session:
            enrol(session, school_class := _offering(session, user, offer_id), user)
        return school_class

    def decline(self, user: User, offer_id: str) -> None:
        """It is kept, so that importing the roster again does not ask again."""
        with self._database.session(exclusive=MEMBERSHIP_LOCK) as session:
            theirs = (Offer.class_id == _offering(session, user, offer_id).id, Offer.user_id == user.id)
            for offer in session.exec(select(Offer).where(*theirs, Offer.state == OfferState.OPEN)):
                offer.state, offer.changed_at = OfferState.DECLINED, now()

    def made(self, school_class: SchoolClass) -> list[OfferMade]:
        """By name."""
        with self._database.session() as session:
            offers = session.exec(select(Offer).where(Offer.class_id == school_class.id)).all()
        made = (OfferMade.model_validate(offer, from_attributes=True) for offer in offers)
        return sorted(made, key=lambda offer: (offer.name.casefold(), offer.email or ""))

    def renew(self, school_class: SchoolClass, offer_id: str) -> None:
        with self._database.session(exclusive=MEMBERSHIP_LOCK) as session:
            offer = _made(session, school_class, offer_id)
            offer.state, offer.changed_at = OfferState.OPEN, now()

    def withdraw(self, school_class: SchoolClass, offer_id: str) -> None:
        with self._database.session(exclusive=MEMBERSHIP_LOCK) as session:
            session.delete(_made(session, school_class, offer_id))


def _received(session: Session, offer: Offer, school_class: SchoolClass) -> OfferReceived:
    hinted = select(ClassBook).where(ClassBook.class_id == school_class.id, col(ClassBook.hints_only))
    return OfferReceived(
        id=offer.id,
        class_name=school_class.name,
        teachers=teacher_names(session, school_class),
        listed_name=offer.name,
        hints_only=session.exec(hinted).first() is not None,
    )


def _offering(session: Session, user: User, offer_id: str) -> SchoolClass:
    is_open = (Offer.id == offer_id, Offer.user_id == user.id, Offer.state == OfferState.OPEN)
    if found := session.exec(select(SchoolClass).join(Offer).where(*is_open)).first():
        return found
    raise UnknownIdError(f"You have no offer with the id '{offer_id}'. GET /v1/classes/offers lists yours.")


def _made(session: Session, school_class: SchoolClass, offer_id: str) -> Offer:
    if (found := session.get(Offer, offer_id)) and found.class_id == school_class.id:
        return found
    raise UnknownIdError(f"The class has no offer with the id '{offer_id}'. List its offers.")
