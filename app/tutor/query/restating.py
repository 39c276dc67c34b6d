"""Restate a follow-up so that it stands alone.

Given the last question and this one side by side, the search models answer the last one again. A small
decoder restates badly, and would double the wait for the first token. So this goes by rule.
"""

import re

from app.index.words import terms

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


def restated(question: str, subject: str, said: str) -> str:
    """`subject` is the last question that stood alone, and `said` the last answer."""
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
