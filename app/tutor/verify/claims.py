"""Find what an answer claims. Code, questions and labels claim nothing; words in bold do."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from app.clean_text import one_line
from app.index.words import is_statement
from app.library import text
from app.tutor.verify.pronouns import resolved

_LINE = re.compile(
    r"```.*?(?:```|\Z)|^[ \t>]*(?:(?:(?P<bullet>[-*•]|\d+[.)])|#+) +)?(?P<words>(?!```)[^\n]*)",
    re.M | re.S,
)
_RUN_IN = re.compile(r"\*\*(?P<label>[^*\n]+?):?\*\*:? *")
_EMPHASIS = re.compile(r"\*\*|`|(?<![\w*])\*(?=\w)|(?<=[\w.])\*(?![\w*])")
_PAGE = re.compile(
    r"(?P<bracket>[(\[])?\b(?:(?:on|see) )?(?:pages?|pp?\.) ?(?P<label>\d+|[ivxlc]+\b)"
    r"(?(bracket)(?:, [\d.]+)?)[)\]]?",  # an excerpt's heading has its section's number too
    re.IGNORECASE,
)
# Words that tie a sentence to the reply. No premise has them, so the model would count them against it.
_CONNECTIVE = (
    r"(?:yes, I am sure|explanation|in (?:fact|short|summary|essence|contrast|other words|this case)|"
    r"for (?:example|instance)|on the other hand|by contrast|as a result|additionally|similarly|furthermore|"
    r"moreover|overall|instead|first|second|third|fourth|finally|yes|no|sure|so|also|thus|therefore|however)"
)
_ATTRIBUTION = re.compile(
    rf"^(?:{_CONNECTIVE}[,.:!] )?"
    r"(?:(?:according to|based on) the [\w ]{3,25}, "
    r"|the (?:\w+ )?(?:point|idea|reason|reasoning|difference) is that "
    r"|(?:this|that) (?:means that|is because|is due to the fact that),? "
    r"|(?:remember|note|notice|recall|keep in mind)(?: that|[,:]) "
    r"|(?:it|(?:the|this) (?:book|text|author|chapter|section|excerpts?|passage)) (?:also )?"
    r"(?:(?!is )\w+(?: us| out)? that|(?:says|states|explains)[,:]) )?"
    rf"|, {_CONNECTIVE},(?= )",
    re.IGNORECASE,
)
_RECALLED_CLAIMS = 4
_LONGEST_LABEL_WORDS = 3
# A longer item is a sentence of its own.
_LONGEST_ITEM_WORDS = 6
# What joins two clauses that are each asserted, and what begins a remark on a clause.
_JOINT = re.compile(r"(?:,? whereas|, (?:while|but|and (?=(?:the|it|they|this)\b))|;) ?")
_REMARK = re.compile(r",? because |, (?=(?:which|as|such as|so|since|thus|(?!during)[a-z]{3,}ing)\b)")


@dataclass(frozen=True)
class Claim:
    start: int
    end: int
    words: str
    """The text without markup, page numbers and "the book says that"."""
    labels: frozenset[str]
    """The printed page numbers that it names."""
    written: str = ""
    """The answer from `start` to `end`."""
    earlier: tuple[str, ...] = ()
    """The few claims before it, oldest first, each as it stands alone."""
    lead_in: str = ""
    """The words that introduce its list, if it is an item."""

    @classmethod
    def at(cls, start: int, written: str, earlier: tuple[str, ...] = (), lead_in: str = "") -> "Claim":
        plain = _EMPHASIS.sub("", written)
        labels = frozenset(named["label"] for named in _PAGE.finditer(plain))
        bare = _ATTRIBUTION.sub("", one_line(_PAGE.sub("", plain)))
        return cls(start, start + len(written), bare or plain, labels, written, earlier, lead_in)

    @property
    def alone(self) -> str:
        """Its words, with what they need from the reply: a pronoun's subject, or a short item's lead-in."""
        if self.lead_in and len(self.words.split()) <= _LONGEST_ITEM_WORDS:
            return f"{self.lead_in} {self.words}"
        return resolved(self.words, self.earlier[-1]) if self.earlier else self.words

    def clauses(self) -> list["Claim"]:
        """Its parts that could each be a sentence."""
        cuts = [0, *(at for joint in _JOINT.finditer(self.written) for at in joint.span()), len(self.written)]
        return [self._part(start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=True)]

    def with_remark(self) -> tuple["Claim", "Claim"] | None:
        """What it states, and the reason or comment that follows, if one does."""
        cut = _REMARK.search(self.written)
        return (self._part(0, cut.start()), self._part(cut.end(), len(self.written))) if cut else None

    def _part(self, start: int, end: int) -> "Claim":
        earlier = (*self.earlier, self.alone) if start else self.earlier
        return Claim.at(self.start + start, self.written[start:end], earlier)


def claims_of(answer: str, titles: Collection[str] = ()) -> Iterator[Claim]:
    """`titles` are lines, or their openings in bold, that the tutor put there itself."""
    earlier: tuple[str, ...] = ()
    lead_in = ""
    for line in _LINE.finditer(answer):
        if not (words := line["words"]):
            continue
        lead_in *= bool(line["bullet"])
        offset = line.start("words")
        if (run_in := _RUN_IN.match(words)) and run_in["label"] in titles:
            offset, words = offset + run_in.end(), words[run_in.end() :]
        if words.strip() in titles or _is_label(line[0]):
            continue
        for start, end in _sentences(words):
            plain = _EMPHASIS.sub("", words[start:end])
            claim = Claim.at(offset + start, words[start:end], earlier, "" if start else lead_in)
            if plain.endswith(":"):
                lead_in = claim.words
            elif any(map(str.isalnum, plain)) and not plain.endswith("?"):
                yield claim
                earlier = (*earlier, claim.alone)[-_RECALLED_CLAIMS:]


class ClaimSplitter:
    """Finds the claims of a text that is still growing. Now and then, later words move one's end."""

    def __init__(self, titles: Collection[str] = ()) -> None:
        self._titles = titles
        self._given_chars = self._seen_chars = 0

    def finished_in(self, answer: str) -> list[Claim]:
        """Those that are long enough to check, and have been finished since the last call.

        A stop may be a decimal point, or have a page number after it, so a claim waits for the next to begin.
        But words that come as a whole sentence were held back until they were one.
        """
        start, added = self._given_chars, answer[self._seen_chars :].rstrip()
        self._seen_chars = len(answer)
        new = [claim for claim in claims_of(answer[start:], self._titles) if is_statement(claim.words)]
        if new:
            is_whole = is_statement(added) and text.ends_sentence(added)
            self._given_chars = start + (new[-1].end if is_whole else new.pop().start)
        if not new:
            return []
        # Only the whole text gives a claim what comes before it.
        claims = claims_of(answer, self._titles)
        return [c for c in claims if start <= c.start < self._given_chars and is_statement(c.alone)]


def _sentences(line: str) -> list[text.CharRange]:
    """A page number after the full stop belongs to the sentence before it."""
    spans: list[text.CharRange] = []
    for start, end in text.sentences(line):
        if spans and not any(map(str.isalnum, _PAGE.sub("", line[start:end]))):
            start, _ = spans.pop()
        spans.append((start, end))
    return spans


def _is_label(line: str) -> bool:
    return line.lstrip().startswith("#") and len(line.split()) - 1 <= _LONGEST_LABEL_WORDS
