"""What the tutor and practice need of the rest of the service, which is assembled above them."""

from typing import Protocol

from app.access.books import Access
from app.accounts.service import Accounts
from app.db import Database
from app.library.service import Library
from app.runtime.activity import Activity
from app.settings import Settings
from app.tutor.guidance import Guidance


class TeachersRules(Protocol):
    def guidance(self, user_id: str, book_id: str) -> Guidance: ...

    def hints_only_ids(self, user_id: str) -> set[str]: ...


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
