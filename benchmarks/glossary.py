"""How the first glossary of a book grows with its length, in CPU time.

    python -m benchmarks.glossary --pages 45 --pages 445

The book is made up, and defines terms on every page. Beside each time stands that of a lexicon that scans the
whole book for each phrase, which must give the same glossary.
"""

import argparse
import random
import time
from functools import cached_property

from app.books.contents import Contents
from app.books.glossary import Term, terms_of
from app.books.layout import Layout
from app.books.lexicon import Lexicon, key_of
from app.library.tables import Page

_TERMS_A_PAGE = 12
_MEANING_WORDS = 12


class ScanningLexicon(Lexicon):
    def uses(self, phrase: str) -> int:
        return self._spaced.count(f" {key.replace(' ', '  ')} ") if (key := key_of(phrase)) else 0

    @cached_property
    def _spaced(self) -> str:
        return "".join(f" {word} " for word in self._words)


def made_up_texts(pages: int) -> list[str]:
    """Each page defines new terms in sentences. It uses half of them often enough to be taken for terms."""
    chance = random.Random(0)

    def word() -> str:
        return "".join(chance.choice("bdgklmnprtvz") + chance.choice("aiou") for _ in range(3))

    common = [word() for _ in range(2000)]

    def paragraph(n: int) -> str:
        name, meaning = f"{chance.choice(common)} {word()}", chance.choices(common, k=_MEANING_WORDS)
        use = f" Some {' '.join(chance.choices(common, k=6))} has a {name}."
        return f"A {name} is a {' '.join(meaning)}.{use * (1 + n % 2)}"

    return ["\n".join(map(paragraph, range(_TERMS_A_PAGE))) for _ in range(pages)]


def measure(kind: type[Lexicon], texts: list[str]) -> tuple[float, list[Term]]:
    pages = [Page(book_id="", page=n, label=str(n), text=text) for n, text in enumerate(texts, start=1)]
    layout = Layout(pages, Contents([], pages))
    began = time.process_time()
    glossary = terms_of(pages, layout, kind("\n".join(texts)))
    return time.process_time() - began, glossary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, action="append")
    for pages in parser.parse_args().pages or [45, 445]:
        texts = made_up_texts(pages)
        measure(Lexicon, texts)  # so that both find the stems cached
        indexed_s, glossary = measure(Lexicon, texts)
        scanning_s, scanned = measure(ScanningLexicon, texts)
        if glossary != scanned:
            raise SystemExit(f"The two glossaries of {pages} pages differ.")
        print(
            f"{pages} pages, {len(glossary)} terms: {indexed_s:.2f} s; "
            f"by scanning {scanning_s:.2f} s, {scanning_s / indexed_s:.1f} times as long"
        )


if __name__ == "__main__":
    main()
