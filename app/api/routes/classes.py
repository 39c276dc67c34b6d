from http import HTTPStatus

from fastapi import APIRouter

from app.access.tables import ClassBook
from app.accounts.schemas import InvitationView
from app.api.dependencies import Address, App, Attended, Caller, Taught, Teacher
from app.api.routes import rosters
from app.bin.losses import Losses
from app.classes.schemas import ClassBookView, ClassName, ClassView, JoinCode, MemberView, NewTeacher
from app.errors import ForbiddenError
from app.tutor.guidance import Guidance

router = APIRouter(prefix="/classes", tags=["classes"])
router.include_router(rosters.router)  # first, or "offers" would be taken for a class's id


@router.post("", status_code=HTTPStatus.CREATED)
def create_class(app: App, teacher: Teacher, new: ClassName) -> ClassView:
    """Begin a class, with the caller as its teacher and its link open."""
    return app.core.classes.view(app.core.classes.create(teacher, new.name), teacher)


@router.get("")
def list_classes(app: App, caller: Caller) -> list[ClassView]:
    """Those in which the caller learns or teaches, by name. An admin sees them all."""
    return app.core.classes.of(caller)


@router.post("/join")
def join_class(app: App, caller: Caller, address: Address, link: JoinCode) -> ClassView:
    """Join as a learner, with the code that ends a class's link."""
    with app.rates.guessing("", address):
        school_class = app.core.classes.behind(link.code)
    app.core.classes.join(school_class, caller)
    return app.core.classes.view(school_class, caller)


@router.get("/{class_id}")
def get_class(app: App, caller: Caller, school_class: Attended) -> ClassView:
    """One of the caller's classes."""
    return app.core.classes.view(school_class, caller)


@router.patch("/{class_id}")
def rename_class(app: App, caller: Caller, school_class: Taught, new: ClassName) -> ClassView:
    """Give a class another name."""
    return app.core.classes.view(app.core.classes.rename(school_class, new.name), caller)


@router.delete("/{class_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_class(app: App, caller: Caller, school_class: Taught) -> None:
    """Put a class and its readings in the bin. Its books and its learners' accounts stay."""
    app.core.bin.put(caller, school_class)


@router.get("/{class_id}/losses")
def get_class_losses(app: App, caller: Caller, school_class: Taught) -> Losses:
    """Whose work would go with the class."""
    return app.core.bin.losses(caller, school_class)


@router.post("/{class_id}/link")
def renew_link(app: App, caller: Caller, school_class: Taught) -> ClassView:
    """Make a new link to join by. Any earlier one stops working."""
    return app.core.classes.view(app.core.classes.set_link(school_class, is_open=True), caller)


@router.delete("/{class_id}/link", status_code=HTTPStatus.NO_CONTENT)
def close_link(app: App, school_class: Taught) -> None:
    """Let nobody else join by link."""
    app.core.classes.set_link(school_class, is_open=False)


@router.get("/{class_id}/members")
def list_members(app: App, school_class: Taught) -> list[MemberView]:
    """Teachers first, then by name."""
    return app.core.classes.members(school_class)


@router.post("/{class_id}/teachers", status_code=HTTPStatus.NO_CONTENT)
def add_teacher(app: App, school_class: Taught, new: NewTeacher) -> None:
    """Share the class with another teacher."""
    app.core.classes.add_teacher(school_class, new.name)


@router.post("/{class_id}/members/{user_id}/invitation", status_code=HTTPStatus.CREATED)
def invite_member(app: App, school_class: Taught, user_id: str) -> InvitationView:
    """Make a new link for an account that this class's roster made, and that has not been used yet."""
    if not app.core.classes.member(school_class, user_id).may_be_invited:
        raise ForbiddenError("This account is in use, or was made elsewhere. Ask an admin to reset it.")
    return InvitationView.model_validate(app.core.sign_in.invite(app.core.accounts.find(user_id)))


@router.delete("/{class_id}/members/{user_id}", status_code=HTTPStatus.NO_CONTENT)
def remove_member(app: App, school_class: Taught, user_id: str) -> None:
    """Take someone out of the class. Their account stays."""
    app.core.classes.dismiss(school_class, user_id)


@router.post("/{class_id}/leave", status_code=HTTPStatus.NO_CONTENT)
def leave_class(app: App, caller: Caller, school_class: Attended) -> None:
    """Leave the class, and with it its books and instructions. Its teachers see when a learner left."""
    app.core.classes.leave(school_class, caller)


@router.get("/{class_id}/books")
def list_class_books(app: App, caller: Caller, school_class: Attended) -> list[ClassBookView]:
    """By title, each with what the tutor has been told."""
    return app.core.class_books.of(school_class, caller)


@router.put("/{class_id}/books/{book_id}")
def put_class_book(
    app: App, caller: Caller, school_class: Taught, book_id: str, guidance: Guidance
) -> ClassBookView:
    """Add a book to the class, or replace the tutor's instructions. One from the bin brings its readings."""
    book = app.core.library.book(book_id)
    app.core.bin.recall(caller, ClassBook(class_id=school_class.id, book_id=book.id))
    return app.core.class_books.put(school_class, caller, book, guidance)


@router.delete("/{class_id}/books/{book_id}", status_code=HTTPStatus.NO_CONTENT)
def remove_class_book(app: App, caller: Caller, school_class: Taught, book_id: str) -> None:
    """Take a book out of the class. Its readings go to the bin."""
    app.core.bin.put(caller, app.core.class_books.find(school_class, book_id))


@router.get("/{class_id}/books/{book_id}/losses")
def get_class_book_losses(app: App, caller: Caller, school_class: Taught, book_id: str) -> Losses:
    """Whose work would go if the book were taken out of the class."""
    return app.core.bin.losses(caller, app.core.class_books.find(school_class, book_id))
