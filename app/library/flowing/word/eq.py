r"""EQ fields, in which older files have their fractions, roots and ruby: `\f(1,2)`, `\r(3,x)`."""

import re
from collections import deque

from app.library import notation

_TOKEN = re.compile(
    r"\\\* *(?:\"[^\"]*\"|\S+) *|\\(?:[lrbfv]c\\?.|[a-z]+ ?-?\d*) *|\\?.", re.IGNORECASE | re.DOTALL
)
_SWITCH = re.compile(r"\\[a-z]", re.IGNORECASE)
_SCRIPT = re.compile(r"^[_^](?:\((.*)\)|(.))$")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_LONGEST_CODE = 2000


def written(code: str) -> str | None:
    """None if it is not understood."""
    tokens = deque(token for token in _TOKEN.findall(code) if not token.startswith("\\*"))
    try:
        return _row(tokens, ()).strip() if len(code) < _LONGEST_CODE else None
    except (IndexError, ValueError):
        return None


def _row(tokens: deque[str], ends: tuple[str, ...]) -> str:
    row = ""
    while (tokens[0] not in ends) if ends else tokens:
        if _SWITCH.match(tokens[0]):
            row += _instruction(tokens, row[-1:])
        elif (token := tokens.popleft()) == "(":
            row += f"({_row(tokens, (')',))}{tokens.popleft()}"
        else:
            row += token[-1]
    return row


def _instruction(tokens: deque[str], before: str) -> str:
    switches = []
    while (token := tokens.popleft()) != "(":
        switches.append(token.strip())
    options = {switch[1:3].lower(): switch[3:].strip() for switch in switches[1:]}
    arguments = [_row(tokens, (",", ";", ")")).strip()]
    while tokens.popleft() != ")":
        arguments.append(_row(tokens, (",", ";", ")")).strip())
    match switches[0][1].lower(), arguments:
        case "f", [above, below]:
            after = tokens[0] if tokens else ""
            return notation.fraction_between(before, notation.fraction(above, below), after)
        case "r", [*degree, radicand]:
            return notation.root(radicand, "".join(degree))
        case "s", [above, below]:
            return notation.scripted("", below, above)
        case "s", [script]:
            return notation.lowered(script) if "do" in options else notation.raised(script)
        case "i", [below, above, term]:
            sign = "∑" if "su" in options else "∏" if "pr" in options else "∫"
            return f"{notation.scripted(sign, below, above)} {term}"
        case "a", _:
            width = int(options.get("co", "1"))
            return notation.matrix([arguments[n : n + width] for n in range(0, len(arguments), width)])
        case "b", [inside]:
            both = options.get("bc", "" if options else "(")[-1:]
            return options.get("lc", both)[-1:] + inside + options.get("rc", _CLOSERS.get(both, both))[-1:]
        case "o", [first, *others]:
            # One part is set above the other: as ruby over its word, or as half of one squeezed word.
            level = [_SCRIPT.sub(r"\1\2", part) for part in arguments]
            return "".join(others if level[0] != first and level[1:] == others else level)
        case "x", [inside] if options.keys() == {"to"}:
            return notation.accented(inside, "\u0304")
        case (("x" | "l" | "d"), _):
            return ", ".join(arguments)
    raise ValueError(switches[0])
