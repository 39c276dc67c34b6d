"""The library and its accounts, opened without loading any model."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property

from app.access.books import Access
from app.access.uploads import Uploads
from app.accounts.service import Accounts
from app.accounts.sign_in import SignIn
from app.bin.service import Bin
from app.classes.books import ClassBooks
from app.classes.roster import Roster
from app.classes.service import Classes
from app.db import Database
from app.feedback.service import Feedback
from app.index.embedders import Embedders
from app.library.bucket import Bucket
from app.library.service import Library
from app.library.shared_store import SharedStore
from app.library.store import FileStore
from app.privacy.personal import Personal
from app.privacy.removal import Removal
from app.recipes.service import Recipes
from app.runtime.activity import Activity
from app.runtime.disk import Disk
from app.runtime.jobs import RequestJob
from app.search.word_index import WordIndex
from app.settings import Settings


@dataclass(frozen=True)
class Core:
    """What a server and a worker both need."""

    settings: Settings
    database: Database
    store: FileStore
    recipes: Recipes
    library: Library
    accounts: Accounts
    activity: Activity
    embedders: Embedders
    sign_in: SignIn
    access: Access
    personal: Personal

    @cached_property
    def disk(self) -> Disk:
        return Disk(self.settings.data_dir)

    @cached_property
    def uploads(self) -> Uploads:
        return Uploads(self.settings, self.database, self.library)

    @cached_property
    def word_index(self) -> WordIndex:
        return WordIndex(self.database, self.library)

    @cached_property
    def bin(self) -> Bin:
        return Bin(self.database, self.library)

    @cached_property
    def classes(self) -> Classes:
        return Classes(self.database)

    @cached_property
    def class_books(self) -> ClassBooks:
        return ClassBooks(self.database)

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.database)

    @cached_property
    def feedback(self) -> Feedback:
        return Feedback(self.database)

    @cached_property
    def removal(self) -> Removal:
        return Removal(self.database, self.library, self.accounts, self.personal)


def open_store(settings: Settings) -> FileStore:
    if settings.store_url:
        return SharedStore(settings.data_dir, Bucket(settings.store_url))
    return FileStore(settings.data_dir)


@contextmanager
def open_core(settings: Settings, request_job: RequestJob = lambda _name: None) -> Iterator[Core]:
    with closing(Database.open(settings)) as database, closing(Recipes(settings)) as recipes:
        store = open_store(settings)
        library = Library(settings, database, store, request_job)
        activity = Activity(settings.max_questions, settings.max_questions_each)
        embedders = Embedders(settings.device, settings.precision)
        yield Core(
            settings,
            database,
            store,
            recipes,
            library,
            Accounts(database),
            activity,
            embedders,
            SignIn(database),
            Access(database),
            Personal(database),
        )
