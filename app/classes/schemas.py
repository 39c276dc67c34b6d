"""Classes and readings, as clients send and see them."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field

from app.clean_text import one_line, storable
from app.practice.schemas import Card, KindWanted
from app.tutor.guidance import Guidance
from app.tutor.schemas import Request, Scope

TEACHERS_SEE = (
    "Teachers see your name, which readings you have marked as read, and your marks on the exercises that "
    "they set, including whether you were right at the first try or marked yourself. For the class as a "
    "whole, they see the marks and the number of questions for each section of its books. They never see "
    "your questions, your typed answers, your notes or your own books."
)

_Line = Annotated[str, Field(max_length=200), AfterValidator(one_line)]
_Text = Annotated[str, Field(max_length=2000), AfterValidator(lambda text: storable(text).strip())]
_Due = Annotated[AwareDatetime, Field(gt=datetime.fromisoformat("2000-01-01T00:00Z"))]


class ClassName(Request):
    name: str


class ClassView(BaseModel):
    id: str
    name: str
    teaches: bool = Field(description="Whether the caller may manage it.")
    teachers: list[str] = Field(description="Their names.")
    learners: int
    join_link: str | None = Field(description="From the server's root. Only for a teacher, while it is open.")
    teachers_see: str = Field(TEACHERS_SEE, description="To be shown to learners.")


class JoinCode(Request):
    code: str = Field(max_length=100)


class SignUp(JoinCode):
    name: str
    password: str


class ClassPreview(BaseModel):
    name: str
    teachers: list[str]
    teachers_see: str = TEACHERS_SEE
    may_sign_up: bool = Field(description="Whether someone without an account may make one with this link.")


class MemberView(BaseModel):
    id: str
    name: str
    teaches: bool
    may_be_invited: bool = Field(
        description="True of an account that the roster made, until it is first used."
    )
    joined_at: datetime
    left_at: datetime | None = Field(description="When they last left, if they did and have come back.")


class NewTeacher(Request):
    name: str


class ClassBookView(BaseModel):
    book_id: str
    title: str
    guidance: Guidance


class NewReading(Request):
    book_id: str = Field(max_length=64)
    scope: Scope | None = None
    title: _Line = Field("", description="By default, that of the part.")
    note: _Text = ""
    due_at: _Due | None = None


class ReadingChange(Request):
    """Only the fields that are sent change."""

    title: _Line = ""
    note: _Text = ""
    due_at: _Due | None = None
    published: bool = False


class ReadingView(BaseModel):
    id: str
    class_id: str
    book_id: str
    book_title: str
    title: str
    note: str
    section: int | None = Field(None, description="Its id in the outline. Null for a run of pages.")
    first_page: int
    last_page: int
    first_label: str
    last_label: str
    due_at: datetime | None
    published: bool = Field(description="Until then, only teachers see it.")
    exercises: int
    done: bool = Field(description="Whether the caller has marked it as read.")
    answered: int = Field(description="How many of its exercises the caller has tried.")


class Done(Request):
    done: bool


class MoreExercises(Request):
    count: int = Field(5, ge=1, le=20)
    kind: KindWanted = "mixed"


class ExerciseChange(Request):
    prompt: _Text
    expected: _Text
    options: list[_Line] = Field([], max_length=8, description="For a choice. One of them is `expected`.")
    keep_marks: bool | None = Field(
        None,
        description="By default, if the answer is the same and the question much the same.",
    )


class SetExerciseView(Card):
    id: str
