"""Which kind of message a learner has sent, by its wording, which is read as English."""

import re

from app.tutor.query.references import Mention
from app.tutor.schemas import Task

_QUIZ = re.compile(
    r"\W*(?:(?:please|ok|okay|now|can you|could you)\W+)*"
    r"(?:(?:quiz|test) (?:me|my)|(?:ask|give) me (?:an?|another|some)(?: \w+)? (?:questions?|quiz))\b",
    re.IGNORECASE,
)


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SUMMARY = vocabulary(
    "summarise summarize summary summarisation summarization recap overview synopsis gist tldr tl dr"
)
_ABOUT = vocabulary("about main key points ideas idea topics happens happen cover covers covered")
_CONTENTS = vocabulary("chapters sections subsections contents outline toc")
_HERE = vocabulary("book textbook document pdf text chapter section page pages selection passage paragraph")
_FILLER = vocabulary(
    "a all an and are briefly brief can could describe did discuss discussed do does entire explain "
    "following for give has have here how i in is it its like list many me mean means name need now of ok "
    "okay on please provide quick read s say says selected short show simple simply table tell terms that "
    "the there these this titles to up us want what which whole words would write written you"
)
_COURTESIES = vocabulary("hello hi hey thanks thank cheers bye goodbye")
_NARROWS = vocabulary("about regarding concerning on say says s")


def task_of(question: str, mention: Mention | None, *, begins_conversation: bool) -> Task:
    """Only a question with no subject of its own is taken for anything but a question."""
    if _QUIZ.match(question):
        return "quiz"
    before, after = (_words(mention.before), _words(mention.after)) if mention else (_words(question), set())
    words = before | after
    if not subject_of(mention.rest if mention else question):
        if words & _CONTENTS and not words & (_SUMMARY | _ABOUT):
            return "contents"
        # Later on, "explain this" and "what is that about?" speak of the last answer.
        vague = begins_conversation and words & (_ABOUT | {"explain"})
        if mention or words & (_SUMMARY | _HERE) or vague:
            return "summary"
    elif mention and before & _SUMMARY and before <= _SUMMARY | _FILLER and not after & _NARROWS:
        return "summary"  # "... in plain words, for my exam"
    return "question"


def subject_of(question: str) -> str:
    """The question's words, without those that only ask for a summary, a list or an explanation."""
    asking = _FILLER | _SUMMARY | _ABOUT | _CONTENTS | _HERE
    return " ".join(word for word in re.findall(r"\w+", _plainly(question)) if word.casefold() not in asking)


def title_to_summarise(question: str) -> str | None:
    """The words that may be a title, in a request such as "summarise the preface"."""
    cue = "|".join(sorted(_SUMMARY, key=len, reverse=True))
    found = re.fullmatch(
        rf"(?is)(.*?)\b(?:{cue})\b(?: up| of)?(.+?)(?: chapter| section)?(?:,? please)?\W*",
        _plainly(question),
    )
    return found[2] if found and not subject_of(found[1]) else None


def pasted_selection(question: str) -> tuple[str, str] | None:
    """The request and the words, from a question such as `Explain this: ...`."""
    found = re.fullmatch(r"(?s)([^:\"“\n]{4,60})[:\"“\n]\s*(.{20,})", question)
    return (found[1], found[2]) if found and not subject_of(found[1]) else None


def is_courtesy(question: str) -> bool:
    """Whether it is a greeting or thanks, which asks nothing, though a book is sure to hold its words."""
    words = _words(question)
    return bool(words & _COURTESIES) and words <= _COURTESIES | vocabulary("you very much a lot there ok")


def only_moves_on(mention: Mention) -> bool:
    """Whether the question is like "and in chapter 4?", which asks the last one again."""
    words = _words(f"{mention.before} {mention.after}")
    return (
        bool(words)
        and words <= {"and", "what", "how", "about", "now", "for"}
        and "about" not in _words(mention.after)
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", _plainly(text).casefold()))


def _plainly(text: str) -> str:
    """To sum up is to summarise, but a sum is a subject."""
    return re.sub(r"(?i)\bsum\b((?: \w+){0,3}?) up\b", r"summarise\1", _QUIZ.sub("", text))
