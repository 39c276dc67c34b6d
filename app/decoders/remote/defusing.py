"""Keep a book's or a learner's words from steering a server's chat template.

A server renders the template and then tokenises the whole, so text that spells a control token would
become one. A zero-width space after its first character keeps it text. Families keep inventing tokens, so
they are known by their shape, and by name only where they look like ordinary markup.
"""

import re

_SPACE = "\u200b"
_LIKE_MARKUP = (
    "s|bos|eos|pad|unk|sep|cls|mask|sop|eop|eod|think|thought|answer|response|tools?|image|audio|video"
    r"|reponame|filename|unused\d+"
)
_STEERING = re.compile(
    "|".join(
        (
            # <|im_end|>, <turn|>, <start_of_turn>, <seed:bos>, <用户>
            r"<(?=[^<>\s]{0,40}?[|_:\x80-\U0010ffff][^<>\s]{0,40}>)",
            rf"<(?=/?(?:[A-Z]{{2,}}|{_LIKE_MARKUP})>)",
            # [INST], [gMASK], [|user|], [control_8]
            r"\[(?=/?(?:[a-z]?[A-Z][A-Z_\d]{2,}|\|\w+\||control_\d+|multimodal)\])",
            r"\](?=~!?b[\]\[])|\[(?=e~\[)",  # MiniMax
            r"◁(?=/?\w+▷)",  # Kimi
            # Switches, which a template finds anywhere in a message, even inside a word.
            r"/(?=(?:no_?)?think|system_override)",
        )
    )
)


def defused(text: str) -> str:
    return _STEERING.sub(rf"\g<0>{_SPACE}", text)


def restored(text: str) -> str:
    """For a reply, which may have copied the spaces into code that a learner will paste."""
    return text.replace(_SPACE, "")
