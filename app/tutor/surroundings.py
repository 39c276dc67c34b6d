"""What the tutor and practice need of the rest of the service, which is assembled above them."""

from collections.abc import Sequence
from typing import Protocol

from app.access.books import Access
from app.accounts.service import Accounts
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.db import Database
from app.index.book_index import Sentence
from app.library.service import Library
from app.runtime.activity import Activity
from app.settings import Settings
from app.tutor.guidance import Guidance
from app.tutor.schemas import Citation, Marking


class TeachersRules(Protocol):
    def guidance(self, user_id: str, book_id: str) -> Guidance: ...

    def hints_only_ids(self, user_id: str) -> set[str]: ...


class LearnersRecord(Protocol):
    """What a learner has shown that they know. Its methods block."""

    def known(self, user_id: str, book_id: str) -> Sequence[Sentence]: ...

    def attempted(
        self,
        user_id: str,
        book_id: str,
        card_prompt: str,
        expected: str,
        citation: Citation,
        verdict: Marking,
    ) -> None: ...

    def progress(self, user_id: str, book: LoadedBook, spans: Sequence[Span]) -> str: ...

    def advice(self, user_id: str, book: LoadedBook, spans: Sequence[Span], words: str) -> str: ...


class Surroundings(Protocol):
    @property
    def settings(self) -> Settings: ...

    @property
    def database(self) -> Database: ...

    @property
    def library(self) -> Library: ...

    @property
    def accounts(self) -> Accounts: ...

    @property
    def access(self) -> Access: ...

    @property
    def activity(self) -> Activity: ...

    @property
    def class_books(self) -> TeachersRules: ...
