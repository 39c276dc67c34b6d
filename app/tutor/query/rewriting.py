"""Query rewriting: make a follow-up stand alone, for search. The decoder reads the conversation itself.

Given the last question and this one side by side, the search models answer the last one again. Asking the
decoder to rewrite would double the wait for the first token. So this goes by rule.
"""

import re
from collections.abc import Sequence

from app.index.book_index import Sentence
from app.index.words import terms
from app.library import text
from app.tutor.history.tables import Turn
from app.tutor.query.follow_ups import asks_again, stands_alone
from app.tutor.schemas import Citation

_MOST_TURNS = 6

_ASKING = r"(?:who|whom|whose|what|which|when|where|why|how(?: (?:many|much|long|often|far|old|big))?)\b"
_HELPING = r"(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have|had)\b"
_OPENER = re.compile(r"^\W*(?:(?:and|but|so|also|then|ok|okay)\b\W*)*", re.IGNORECASE)
_BARE = re.compile(
    rf"((?:\w+ )?{_ASKING})(?: (?:not|so|come|exactly|is that|was that|year))?\W*", re.IGNORECASE
)
_LEAD = re.compile(rf"\W*({_ASKING})?\s*({_HELPING})?\s*", re.IGNORECASE)
_INSTEAD = re.compile(
    rf"(?:what|how) about\b|(?!(?:\w+ )?{_ASKING}|{_HELPING}|give|show|tell|explain)", re.IGNORECASE
)
_NEXT = re.compile(
    r"(?:what(?: happen(?:s|ed))?(?: (?:next|then|afterwards|after that))|next)?\W*", re.IGNORECASE
)
_PRONOUN = re.compile(r"\b(he|she|him|his|her|it|its|they|them|their|there|ones?|that|this)\b", re.IGNORECASE)
_FORMS = {"there": "in {}", "his": "{}'s", "its": "{}'s", "their": "{}'s"}
_PERSONAL = re.compile(r"\b(he|she|him|his|her)\b", re.IGNORECASE)
_NAME = re.compile(r"\b[A-Z][\w-]+(?: [A-Z0-9][\w-]*)*")
_MOST_NEW_NAMES = 2


def rewritten(question: str, history: Sequence[Turn]) -> str:
    """A follow-up made to stand alone. Each leans on the one before it, not on the conversation's first."""
    subject = said = ""
    for turn in [turn for turn in history if turn.found][-_MOST_TURNS:]:
        if turn.task != "question":
            subject, said = turn.answer if turn.task == "quiz" else turn.subject or "", ""
        else:
            subject = turn.question if stands_alone(turn.question) else _leaning(turn.question, subject, said)
            said = "" if turn.mode == "hint" else _first_sentence(turn.answer)
    return _leaning(question, subject, said)


def last_quotes(history: Sequence[Turn]) -> list[Sentence]:
    """The quotes of the last reply that had any, best first."""
    cited = next((turn.citations for turn in reversed(history) if turn.citations), [])
    return [Citation.model_validate(citation).as_sentence() for citation in cited]


def last_said(history: Sequence[Turn]) -> str:
    """How the last answer that found anything began."""
    return next((_first_sentence(turn.answer) for turn in reversed(history) if turn.found), "")


def _leaning(question: str, subject: str, said: str) -> str:
    if not subject:
        return question
    return subject if asks_again(question) else _restated(question, subject, said)


def _first_sentence(answer: str) -> str:
    return next((answer[start:end] for start, end in text.sentences(answer)), "")


def _restated(question: str, subject: str, said: str) -> str:
    """One follow-up rewritten. `subject` is the question before it, and `said` that question's answer."""
    question = _OPENER.sub("", question)
    lead = _LEAD.match(subject)
    assert lead, "every part of it is optional"
    if bare := _BARE.fullmatch(question):  # "Why?"
        return f"{bare[1]} {subject[lead.end(1) if lead[1] else 0 :].lstrip()}"
    if _NEXT.fullmatch(question):  # "And then?"
        return f"What happened after {said or subject[lead.end() :]}"
    topic = _topic(question, subject, subject[lead.end() :], said)
    if instead := _INSTEAD.match(question):  # "And the second one?"
        other = question[instead.end() :].lstrip()
        if (new := _NAME.search(other)) and (old := _NAME.search(subject, lead.end())):  # "And London?"
            return f"{subject[: old.start()]}{new[0]}{subject[old.end() :]}"
        return f"{lead[0]}{other} {topic}".strip()
    if topic and (pronoun := _PRONOUN.search(question)):
        form = _FORMS.get(pronoun[0].casefold(), "{}")
        return f"{question[: pronoun.start()]}{form.format(topic)}{question[pronoun.end() :]}"
    return f"{question} {topic}".strip()


def _topic(question: str, subject: str, predicate: str, said: str) -> str:
    """What a pronoun may stand for: the subject's names and the answer's, or else its telling words."""
    named = _NAME.findall(predicate)
    new = [name for name in _NAME.findall(said) if set(terms(name)) - set(terms(f"{subject} he she they"))]
    if len(new) > _MOST_NEW_NAMES:
        new = []
    if _PERSONAL.search(question) and (named or new):
        asks_who = re.match(r"(?i)\W*who (?!is|was)", subject)
        return " ".join((new if asks_who else named) or named or new)
    return " ".join(
        [*named, *new] if named else [word for word in re.findall(r"[\w-]+", predicate) if terms(word)]
    )
