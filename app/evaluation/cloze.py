"""Make questions from any text, by blanking a name, a number or a rare word in one of its sentences."""

import random
import re
from collections import Counter
from collections.abc import Sequence

from app.clean_text import one_line
from app.evaluation.questions import KnownQuestion
from app.library import text

_SENTENCE_CHARS = range(60, 240)
_NAME_OR_NUMBER = re.compile(r"(?<=[a-z,] )(?:[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*|\d[\d,.]*\d)\b")
_LONG_WORD = re.compile(r"\b[^\W\d_]{6,}\b")


def cloze_questions(pages: Sequence[str], count: int, seed: int = 0) -> list[KnownQuestion]:
    """Up to `count`, from sentences that occur only once. `pages[0]` is page 1."""
    sentences = [
        (number, one_line(page[start:end]))
        for number, page in enumerate(pages, start=1)
        for start, end in text.sentences(page)
    ]
    repeats = Counter(sentence for _, sentence in sentences)
    frequency = Counter(word.casefold() for page in pages for word in _LONG_WORD.findall(page))
    random.Random(seed).shuffle(sentences)
    questions: list[KnownQuestion] = []
    for page, sentence in sentences:
        if len(questions) == count:
            break
        if repeats[sentence] > 1 or len(sentence) not in _SENTENCE_CHARS or not text.ends_sentence(sentence):
            continue
        by_rarity = sorted(_LONG_WORD.findall(sentence), key=lambda word: frequency[word.casefold()])
        blankable = (word for word in _NAME_OR_NUMBER.findall(sentence) + by_rarity if _once(word, sentence))
        if answer := next(blankable, None):
            question = f'What fills the blank? "{sentence.replace(answer, "____")}"'
            questions.append(KnownQuestion(question=question, answers=[answer], pages=[page], kind="cloze"))
    return questions


def _once(word: str, sentence: str) -> bool:
    return sentence.casefold().count(word.casefold()) == 1
