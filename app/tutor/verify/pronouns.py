"""Give a sentence that opens with a pronoun the subject of the one before, so that it can stand alone."""

import re

_PRONOUN = re.compile(
    r"(?P<word>it(?! is (?:also )?\w+ (?:that\b|(?<!ed )to\b))|he|she|they)(?= )"
    r"|(?P<owner>its|his|her|their)(?= )",
    re.I,
)
_SETTING = re.compile(
    r"^(?:in|for|during|when|if|as|since|without|with|by|from|while|unlike) [^,]+, |^[^:,]{1,30}: ", re.I
)
_AUXILIARY = re.compile(
    r"is|are|was|were|has|have|had|does|do|did|can|cannot|could|may|might|must|should|will|would"
)
_ENDS_IN_S = re.compile(r"[\w-]+(?<![sui])s")
_NOT_A_NAME = re.compile(r"(?:it|he|she|they|this|these|that|there|we|you|i)\b", re.I)
_NAME = re.compile(r"(?!(?:The|In|For|If|When) )[A-Z][\w.]+(?: [A-Z]\w+)+(?= )")
_LONGEST_SUBJECT_WORDS = 6


def resolved(sentence: str, before: str) -> str:
    """The sentence as it is, if it needs no subject or `before` has no plain one."""
    if not (pronoun := _PRONOUN.match(sentence)):
        return sentence
    if pronoun[0].lower() in ("he", "she", "his", "her") and (name := _NAME.match(before)):
        subject = name[0]
    else:
        subject = _subject(before, is_plural=pronoun[0].lower() in ("they", "their"))
    return subject + "'s" * bool(pronoun["owner"]) + sentence[pronoun.end() :] if subject else sentence


def _subject(sentence: str, *, is_plural: bool) -> str:
    """A plural subject ends with its s. A singular one ends before its verb's."""
    if _NOT_A_NAME.match(sentence := _SETTING.sub("", sentence)):
        return ""
    words = sentence.split()[: _LONGEST_SUBJECT_WORDS + 1]
    for n, word in enumerate(words):
        if _AUXILIARY.fullmatch(word):
            return " ".join(words[:n])
        if is_plural and _ENDS_IN_S.fullmatch(word.rstrip(",")) and words[n + 1 : n + 2] != ["and"]:
            return " ".join(words[: n + 1]).rstrip(",")
        is_verb = n and word.islower() and (_ENDS_IN_S.fullmatch(word) or word.endswith("ed"))
        if is_verb and not any(map(_AUXILIARY.fullmatch, words[n + 1 : n + 2])):
            return " ".join(words[:n])
        if word.endswith(","):
            return " ".join(words[: n + 1])[:-1]
    return ""
