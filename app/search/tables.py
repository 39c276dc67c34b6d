"""A book's words are numbered from 0, straight through its pages. Arrays hold 32-bit numbers."""

from sqlmodel import Field, SQLModel


class IndexedBook(SQLModel, table=True):
    __tablename__ = "indexed_books"

    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True)
    recipe: str
    """Names the text and the code that its postings were made from."""
    page_starts: bytes
    """The number of each page's first word, and then the count of words."""
    listing_pages: bytes
    """Those that are mostly a table of contents or an index, from 0."""


class Posting(SQLModel, table=True):
    __tablename__ = "postings"

    book_id: str = Field(foreign_key="books.id", ondelete="CASCADE", primary_key=True)
    stem: str = Field(primary_key=True)
    word: str = Field(primary_key=True)
    positions: bytes
    """The number of each occurrence, rising."""
