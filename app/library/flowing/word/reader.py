"""Read a Word file, by way of HTML. Its body is parsed as a stream, and dropped as it is written out."""

from functools import partial

from app.library.flowing.archive import Archive, DamagedError
from app.library.flowing.illustrations import Illustrations
from app.library.flowing.manuscript import Manuscript, Piece, opening_title
from app.library.flowing.markup import Surroundings, parse, read_page
from app.library.flowing.package import Part, Stream, main_part, title_of
from app.library.flowing.paging import PAGE_CHARACTERS, too_long
from app.library.flowing.word.backdrops import holds_backdrop, is_backdrop
from app.library.flowing.word.elements import WRAPPERS, W, contents
from app.library.flowing.word.imports import UNREAD, read_import
from app.library.flowing.word.insets import Insets, unread_mark
from app.library.flowing.word.like_runs import join_like_runs
from app.library.flowing.word.line import WHITE
from app.library.flowing.word.notes import Notes
from app.library.flowing.word.numbering import Counter, read_lists
from app.library.flowing.word.shared import Shared
from app.library.flowing.word.story import Story
from app.library.flowing.word.styles import Styles

_STREAMED = WRAPPERS | {f"{W}body", f"{W}tbl"}
_RULES = {"styles": "the file's styles", "numbering": "the lists' numbers", "settings": "the file's settings"}
_DEEPEST_IMPORT = 5


def read_word(archive: Archive, illustrations: Illustrations, max_pages: int) -> Manuscript:
    pieces = _Reader(illustrations, max_pages).read(archive)
    return Manuscript(pieces, title_of(archive) or opening_title(pieces))


class _Reader:
    def __init__(self, illustrations: Illustrations, max_pages: int) -> None:
        self._illustrations, self._max_pages = illustrations, max_pages
        self._characters = 0

    def read(self, archive: Archive, depth: int = 0) -> list[Piece]:
        main = main_part(archive)
        stream = Stream(main, join_like_runs)
        if stream.root.tag != f"{W}document":
            raise archive.damaged("it is some other kind of Office file")
        linked = {kind: part.xml() for kind in _RULES if (part := main.related_as(kind))}
        styles, insets = Styles(linked.get("styles")), Insets(self._illustrations)
        lists, settings = read_lists(linked.get("numbering"), styles), linked.get("settings")
        footnotes, endnotes = Notes("footnote", main, settings), Notes("endnote", main, settings)
        shared = Shared(
            styles,
            insets,
            notes={"footnoteReference": footnotes, "endnoteReference": endnotes},
            in_boxes=Counter(lists),
            in_notes=Counter(lists),
            spend=self._spend,
            read_import=lambda part: self._imported(part, depth + 1),
        )

        markup = [f"<p>{unread_mark(_RULES[kind])}</p>" for kind, root in linked.items() if root is None]
        story = Story(shared, main, Counter(lists))
        children = partial(stream.children, unfinished=_STREAMED)
        has_backdrop = False
        for body in children(stream.root):
            has_backdrop |= is_backdrop(body)
            if body.tag == f"{W}body":
                # A footnote follows its paragraph, so that it is on its page and in its section.
                for block in story.blocks(contents(body, children), children):
                    markup += [block, *footnotes.take()]
        markup += [*endnotes.take(), *footnotes.take()]
        soup = parse("".join(markup).replace("</pre><pre>", "\n"))
        if white := soup.find_all(WHITE):
            headers = (part.xml() for part in main.all_related_as("header"))
            if not (has_backdrop or insets.has_backdrop or any(map(holds_backdrop, headers))):
                for unseen in white:
                    unseen.extract()
        return read_page(soup, Surroundings(illustrate=insets.illustrate, anchors=insets.pieces))

    def _imported(self, part: Part | None, depth: int) -> list[Piece]:
        if part is None or depth > _DEEPEST_IMPORT:
            return [UNREAD]
        try:
            content = part.archive.read(part.name)
            if content.startswith(b"PK\x03\x04"):
                with part.archive.inner(content) as archive:
                    return self.read(archive, depth)
        except DamagedError:
            return [UNREAD]
        return read_import(content, self._illustrations)

    def _spend(self, characters: int) -> None:
        self._characters += characters
        if self._characters > self._max_pages * PAGE_CHARACTERS:
            raise too_long(self._max_pages)
