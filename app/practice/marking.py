"""Mark a short answer: a term, a name or a figure.

A small decoder calls nearly any reply right, so none is asked. The reply must name the thing, in the book's
words or in others that mean the same, and must name nothing else in its place.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from app.books.lexicon import Lexicon, key_of
from app.practice.schemas import Verdict
from app.practice.wording import Word, is_same, joined, plain, runs_naming, stems_of, words_of

_BREAK = re.compile(r"(\bor\b|/|\band\b|\bbut\b|[,;.?!()\n]|\bbecause\b|\bsince\b)", re.IGNORECASE)
_OFFERS_ANOTHER = ("or", "/")
_GIVES_A_REASON = ("because", "since")
_DENIALS = {"not", "no", "non", "never", "neither", "nor", "except", "without", "opposite"}
_ARTICLES = ("a", "an", "the")
_OPENS_A_DESCRIPTION = ("a", "an", "which", "who", "it", "it's", "its", "they", "that", "in", "as")
_LONGEST_GUESS_WORDS = 3
_LONGEST_ALTERNATIVE_WORDS = 5
_MOST_STRAY_WORDS = 4
_FEWEST_STATING_WORDS = 3


@dataclass(frozen=True)
class Key:
    """What a reply is marked against."""

    expected: str
    prompt: str
    quote: str
    lexicon: Lexicon = field(default_factory=Lexicon)
    aliases: Sequence[str] = ()
    rivals: Collection[str] = ()
    """The keys of the book's other terms."""
    means_the_same: Callable[[str], bool] = lambda _words: False


def verdict_on(reply: str, expected: str, context: str) -> Verdict:
    """Without the book or a model. `context` is the prompt and its quote."""
    return short_verdict(reply, Key(expected, context.replace(expected, "…"), context, Lexicon(context)))


def short_verdict(reply: str, key: Key) -> Verdict:
    return _Marking(key).of(plain(reply))


def is_bare_key(reply: str, key: Key) -> bool:
    """Whether it is the key as it is written, and no more. That can be told in any language."""
    return _bare(reply) in map(_bare, (key.expected, *key.aliases))


def is_bare_rival(reply: str, key: Key) -> bool:
    """Whether it is only another whole number, or another of the book's terms. So can that."""
    said, wanted = _bare(reply), _bare(key.expected)
    if said.isdecimal() and wanted.isdecimal():
        return int(said) != int(wanted)
    return key_of(said) in key.rivals and stems_of(words_of(said)).isdisjoint(stems_of(words_of(wanted)))


def states_something(expected: str) -> bool:
    """Whether a key may be more than a name, so that a reply can have all its words and mean otherwise."""
    words = words_of(plain(expected))
    telling = [word for n, word in enumerate(words) if word.stems and not (n and word.has_capital)]
    denies = len(words) > 1 and any(word.text in _DENIALS for word in words)
    return denies or len(telling) >= _FEWEST_STATING_WORDS


def _bare(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().rstrip(" .。") or text


class _Marking:
    def __init__(self, key: Key) -> None:
        self._key, self._lexicon = key, key.lexicon
        self._names = [words for name in (key.expected, *key.aliases) if (words := words_of(plain(name)))]
        self._prompt, self._quote = words_of(plain(key.prompt)), words_of(plain(key.quote))
        self._asked = stems_of(self._prompt)
        self._context = self._asked | stems_of(self._quote)

    def of(self, reply: str) -> Verdict:
        parts = self._parts(reply)
        naming = [(words, places) for _, words in parts if (places := self._named_at(words))]
        if not naming:
            return self._unnamed([word for _, words in parts for word in words])
        others = [(joint, words) for joint, words in parts if not self._named_at(words)]
        hedges = any(joint in _OFFERS_ANOTHER for joint, _ in parts[1:])
        if hedges and any(len(words) <= _LONGEST_ALTERNATIVE_WORDS for _, words in others):
            return "wrong"
        if any(self._is_guess(words) for joint, words in others if joint not in _GIVES_A_REASON):
            return "wrong"
        verdicts = [self._named(words, places) for words, places in naming]
        return "wrong" if "wrong" in verdicts else verdicts[0]

    def _parts(self, reply: str) -> list[tuple[str, list[Word]]]:
        """Each with the joint before it. Those that say nothing, or deny something, are left out."""
        pieces = ["", reply] if _BREAK.search(plain(self._key.expected)) else ["", *_BREAK.split(reply)]
        parts = zip(map(str.lower, pieces[::2]), map(words_of, pieces[1::2]), strict=True)
        return [
            (joint, words)
            for joint, words in parts
            if (any(word.says_something for word in words) or self._named_at(words))
            and not self._is_denial(words)
        ]

    def _is_denial(self, words: Sequence[Word]) -> bool:
        """A "not" may only repeat the prompt's, unless it stands just before the answer."""
        denials = _DENIALS - {word.text for name in self._names for word in name}
        lead = words[: min(self._named_at(words), default=0)]
        just_before = [word.text for word in lead if word.text not in _ARTICLES][-1:]
        unprompted = {word.text for word in words} - {word.text for word in self._prompt}
        return not denials.isdisjoint([*just_before, *unprompted])

    def _named_at(self, said: Sequence[Word]) -> set[int]:
        """The places of the words that give the answer. Words of it that the prompt has may be left out."""
        for name in self._names:
            if run := next(runs_naming(said, name), None):
                return set(run)
            wanted = [word for word in name if word.stems] or name
            found = {
                word: {n for n, own in enumerate(said) if is_same(own, word, self._lexicon)}
                for word in wanted
            }
            needed = [word for word in wanted if not self._asked.issuperset(word.stems)] or wanted
            if all(found[word] for word in needed):
                places = set[int]().union(*found.values())
                if all(found.values()) or not self._is_rival(joined([said[n] for n in sorted(places)])):
                    return places
        return set()

    def _named(self, said: Sequence[Word], places: set[int]) -> Verdict:
        first, last = min(places), max(places) + 1
        longer = [
            (said[n], said[min(n, first) : max(n + 1, last)]) for n in (first - 1, last) if 0 <= n < len(said)
        ]
        if any(word.says_something and self._is_another_thing(word, phrase) for word, phrase in longer):
            return "wrong"
        strays = [word for n, word in enumerate(said) if n not in places and self._is_stray(word)]
        another_figure = any(said[n].is_figure for n in places) and any(word.is_figure for word in strays)
        bare_list = len(strays) > 1 and all(word.stems for word in said)
        if another_figure or bare_list or self._has_rival(strays):
            return "wrong"
        return "partly" if len(strays) > _MOST_STRAY_WORDS else "right"

    def _unnamed(self, said: Sequence[Word]) -> Verdict:
        telling = [word for word in said if word.says_something]
        if not (telling and self._names) or self._is_rival(joined(telling)):
            return "wrong"
        wanted = [word for word in self._names[0] if word.stems]
        hits = [own for own in telling if any(is_same(own, word, self._lexicon) for word in wanted)]
        figured = any(word.is_figure for word in wanted)
        # A phrase of the book's that shares a word with the answer is its sibling, and not its synonym.
        sibling = bool(hits) and self._lexicon.uses(joined(telling)) > 0
        own_words = not (sibling or self._asked.issuperset(stems_of(telling)))
        if own_words and not figured and len(hits) < len(telling) and self._key.means_the_same(joined(said)):
            return "right"
        only_hits = all(word in hits or self._asked.issuperset(word.stems) for word in telling)
        new = [word for word in hits if not self._asked.issuperset(word.stems)]
        lacks_figure = figured and not any(word.is_figure for word in hits)
        return (
            "partly" if new and only_hits and not lacks_figure and 2 * len(hits) >= len(wanted) else "wrong"
        )

    def _is_another_thing(self, added: Word, phrase: Sequence[Word]) -> bool:
        """As "Sprint Retrospective" is to "Sprint". The words around the answer in its quote are not."""
        words, quote = joined(phrase), Lexicon(joined(self._quote))
        if quote.uses(words) >= quote.uses(joined([word for word in phrase if word is not added])) > 0:
            return False
        if self._is_rival(words) or (self._lexicon.is_name(words) and not phrase[0].is_figure):
            return True
        if added is phrase[-1] and all(word.has_capital for word in phrase) and self._is_stray(added):
            return self._key.expected[0].isupper()  # typed as one longer name
        return not self._asked.issuperset(added.stems) and self._lexicon.uses(words) > 1

    def _is_guess(self, words: Sequence[Word]) -> bool:
        """A few bare words beside the answer offer another. A phrase about it does not."""
        telling = [word for word in words if word.says_something]
        if self._asked.issuperset(stems_of(telling)) or len(telling) > _LONGEST_GUESS_WORDS:
            return False
        describes = words[0].text in _OPENS_A_DESCRIPTION
        if self._is_rival(joined(telling)):
            return not describes or len(words) == len(telling) + 1
        is_bare = len(words) == len(telling)
        return not describes and (
            is_bare or (len(words) == len(telling) + 1 and any(map(self._is_stray, telling)))
        )

    def _is_stray(self, word: Word) -> bool:
        return word.says_something and not self._context.issuperset(word.stems)

    def _is_rival(self, words: str) -> bool:
        return key_of(words) in self._key.rivals

    def _has_rival(self, strays: Sequence[Word]) -> bool:
        return sum(self._is_rival(word.text) for word in strays) > 1
