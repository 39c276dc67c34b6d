"""Computes expressions that a decoder or a learner wrote. They look like Python, but never run as it.

simpleeval walks the syntax tree, and is given only the nodes, operators and functions that are listed here.
Time is limited by counting work, so that a result does not depend on how busy the machine is.
"""

import ast
import keyword
import math
import operator
import re
import statistics
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from types import GeneratorType
from typing import Any

from simpleeval import EvalWithCompoundTypes, FunctionNotDefined, InvalidExpression, NameNotDefined

from app.errors import InvalidInputError

Value = float | str | list["Value"]
"""Whole numbers are exact ints, and a comparison gives a bool."""
_Function = Callable[..., Any]

_MAX_CHARS = 2_000
_MAX_DIGITS = 1_000
_MAX_ITEMS = 1_000
_MAX_WORK = 100_000
"""In values handled. An item of a list is one, and so is each machine word of a long number."""

_TOO_LARGE = "A number in it is too large to compute."
_TOO_LONG = f"A list or a string may have at most {_MAX_ITEMS:,} items."
_SIGNS = str.maketrans({"^": "**", "×": "*", "·": "*", "÷": "/", "−": "-", "²": "**2", "³": "**3", "π": "pi"})


class CalculationError(InvalidInputError):
    pass


def evaluate(expression: str, known: Mapping[str, Value] = {}) -> Value:
    """A known name may be any words, such as "mean gap" or "f(2)". Its spaces may be written as `_`."""
    return value_of(parse(expression, known), known)


def parse(expression: str, known: Mapping[str, Value] = {}) -> ast.expr:
    """The syntax tree, in which each known name is one `Name`, spelt as in `known`."""
    if len(expression) > _MAX_CHARS:
        raise CalculationError(f"An expression may have at most {_MAX_CHARS:,} characters.")
    odd = (name for name in known if keyword.iskeyword(name) or not name.isidentifier())
    aliases = {f"_{n}_": name for n, name in enumerate(sorted(odd, key=len, reverse=True))}
    source = expression.strip()
    for alias, name in aliases.items():
        spelling = "[ _]".join(map(re.escape, re.split("[ _]", name)))
        source = re.sub(rf"""(?<![\w.'"]){spelling}(?![\w('"])""", alias, source)
    try:
        tree = ast.parse(re.sub(r"\b(?:math|np)\.", "", source).translate(_SIGNS), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise CalculationError("It is not an expression. Use only figures, names and operators.") from error
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = aliases.get(node.id, node.id)
    return tree


def value_of(tree: ast.expr, known: Mapping[str, Value] = {}) -> Value:
    try:
        value: Value = _Evaluator({"pi": math.pi, "e": math.e, **known}).eval("", tree)
    except NameNotDefined as error:
        raise CalculationError(f"{error.name} has no value yet.") from error
    except FunctionNotDefined as error:
        raise CalculationError(f"There is no function {vars(error)['func_name']}.") from error
    except InvalidExpression as error:
        raise CalculationError("It uses something that the calculator does not have.") from error
    except ZeroDivisionError as error:
        raise CalculationError("It divides by zero.") from error
    except OverflowError as error:
        raise CalculationError(_TOO_LARGE) from error
    except RecursionError as error:
        raise CalculationError("It is nested too deeply.") from error
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise CalculationError(f"It cannot be computed: {error}.") from error
    return value


def shown(value: Value) -> str:
    """As a person writes it. What is rounded keeps its last zeros, and has four figures or more."""
    if isinstance(value, list):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, str | int):
        return repr(value)
    if value and not 1e-6 <= abs(value) < 1e15:
        figures, exponent = f"{value:.12e}".split("e")
        return f"{shown(float(figures))} × 10^{int(exponent)}"
    places = 2 if abs(value) >= 1000 else max(4, 3 - math.floor(math.log10(abs(value) or 1)))
    if math.isclose(value, round(value, places + 1), rel_tol=1e-12):
        return f"{value + 0.0:.{places + 1}f}".rstrip("0").removesuffix(".")
    return f"{value:.{places}f}"


class _Evaluator(EvalWithCompoundTypes):  # type: ignore[misc]
    def __init__(self, names: Mapping[str, Value]) -> None:
        super().__init__(_OPERATORS, dict(_FUNCTIONS), names)
        self.functions = _FUNCTIONS
        for kind in self.nodes.keys() - _NODES:
            del self.nodes[kind]
        self._work = 0

    def _eval(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Attribute):
            raise CalculationError("There are no modules or methods. Write the formula out in figures.")
        if isinstance(node, ast.Tuple):
            raise CalculationError("Write a list in square brackets, and a figure without commas.")
        value = super()._eval(node)
        if isinstance(node, ast.Slice | ast.keyword):
            return value
        value = list(value) if isinstance(value, GeneratorType) else value
        self._work += _size(value)
        if self._work > _MAX_WORK:
            raise CalculationError("It takes too long to compute.")
        return value


def _size(value: object) -> int:
    """Raises unless it is a `Value` within the limits."""
    if isinstance(value, list | str):
        if len(value) > _MAX_ITEMS:
            raise CalculationError(_TOO_LONG)
        return 1 + (len(value) if isinstance(value, str) else sum(map(_size, value)))
    if callable(value):
        raise CalculationError("A function's name is used as if it had a value.")
    if not isinstance(value, int | float):
        raise CalculationError("It has no real value.")
    if isinstance(value, float):
        _require_small(0 if math.isfinite(value) else math.inf)
        return 1
    _require_small(math.log10(abs(value) or 1))
    return 1 + value.bit_length() // 64


def _require_small(digits: float) -> None:
    if digits > _MAX_DIGITS:
        raise CalculationError(_TOO_LARGE)


def _itemwise(function: _Function) -> _Function:
    """Lets a function of single values take lists, and give a result for each item."""

    def apply(*arguments: Value) -> Any:
        lengths = {len(each) for each in arguments if isinstance(each, list)}
        if not lengths:
            return function(*arguments)
        if len(lengths) > 1:
            raise CalculationError("Its lists differ in length.")
        columns = [each if isinstance(each, list) else [each] * max(lengths) for each in arguments]
        rows = list(zip(*columns, strict=True))
        if any(isinstance(item, list) for row in rows for item in row):
            raise CalculationError("A list of lists cannot be computed item by item.")
        return [function(*row) for row in rows]

    return apply


def _add(left: Any, right: Any) -> Any:
    if isinstance(left, list) and isinstance(right, list):
        raise CalculationError("list + list may join or add. To add, write [a + b for a, b in zip(A, B)].")
    return _itemwise(operator.add)(left, right)


def _multiply(left: Any, right: Any) -> Any:
    if {type(left), type(right)} == {list, int}:
        raise CalculationError("list * n may repeat or scale. To scale, write [x * n for x in A].")
    return _itemwise(_times)(left, right)


def _times(left: Any, right: Any) -> Any:
    for text, count in ((left, right), (right, left)):
        if isinstance(text, str) and len(text) * count > _MAX_ITEMS:
            raise CalculationError(_TOO_LONG)
    _size(product := left * right)
    return product


def _modulo(left: float, right: float) -> float:
    if isinstance(left, str):
        raise CalculationError("A string has no remainder.")
    return left % right


def _power(base: float, exponent: float) -> Any:
    _require_small(exponent * math.log10(abs(base) or 1))
    return base**exponent


def _whole(number: float) -> int:
    if number != int(number):
        raise CalculationError(f"{shown(number)} is not a whole number.")
    return int(number)


def _arrangements(n: float, k: float) -> int:
    _require_small(min(k, n) * math.log10(max(n, 1)) / 2)
    return math.perm(_whole(n), _whole(k))


def _combinations(n: float, k: float) -> int:
    _require_small(min(k, n - k) * math.log10(max(n, 1)) / 10)
    return math.comb(_whole(n), _whole(k))


def _round(number: float, places: int | None = None) -> float:
    _require_small(abs(places or 0))
    return round(number, places)


def _range(*bounds: float) -> list[int]:
    return list(range(*map(_whole, bounds))[: _MAX_ITEMS + 1])


def _to_whole(rounding: Callable[[float], int]) -> _Function:
    """0.1 * 3 * 10 is a hair over 3 in binary, and its ceiling must still be 3."""
    return lambda number: rounding(float(f"{number:.14g}") if isinstance(number, float) else number)


def _of_items(function: _Function) -> _Function:
    """Lets a function of a list take the items themselves, as in max(2, 3)."""
    return lambda *items: function(items[0] if len(items) == 1 else list(items))


def _count(items: Sequence[Value], wanted: Value | None = None) -> int:
    return sum(map(bool, items)) if wanted is None else items.count(wanted)


def _mode(items: Sequence[float | str]) -> Value:
    modes: list[Value] = [*statistics.multimode(items)]
    return modes[0] if len(modes) == 1 else modes


_NODES = (
    *(ast.Constant, ast.Name, ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call),
    *(ast.List, ast.ListComp, ast.GeneratorExp, ast.Subscript, ast.Slice, ast.keyword),
)
_ITEMWISE_OPERATORS: dict[type[ast.AST], _Function] = {
    ast.Sub: operator.sub,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: _modulo,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_OPERATORS: dict[type[ast.AST], _Function] = {
    **{kind: _itemwise(function) for kind, function in _ITEMWISE_OPERATORS.items()},
    ast.Add: _add,
    ast.Mult: _multiply,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_FROM_MATH = ("sqrt", "cbrt", "exp", "log", "log2", "log10", "radians", "degrees")
_TRIGONOMETRY = ("sin", "cos", "tan", "asin", "acos", "atan")
_OF_NUMBERS: dict[str, _Function] = {
    **{name: getattr(math, name) for name in (*_FROM_MATH, *_TRIGONOMETRY)},
    "sind": lambda degrees: math.sin(math.radians(degrees)),
    "cosd": lambda degrees: math.cos(math.radians(degrees)),
    "tand": lambda degrees: math.tan(math.radians(degrees)),
    "ln": math.log,
    "pow": _power,
    "abs": abs,
    "round": _round,
    "float": float,
    "int": _to_whole(int),
    "floor": _to_whole(math.floor),
    "ceil": _to_whole(math.ceil),
    "factorial": lambda n: _arrangements(n, n),
    "perm": _arrangements,
    "comb": _combinations,
    "gcd": lambda a, b: math.gcd(_whole(a), _whole(b)),
    "lcm": lambda a, b: math.lcm(_whole(a), _whole(b)),
    "normal_cdf": lambda x, mean=0, sd=1: statistics.NormalDist(mean, sd).cdf(x),
    "normal_quantile": lambda p, mean=0, sd=1: statistics.NormalDist(mean, sd).inv_cdf(p),
}
_OF_LISTS: dict[str, _Function] = {
    "sum": sum,
    "prod": lambda items: reduce(_times, items, 1),
    "min": min,
    "max": max,
    "mean": statistics.fmean,
    "median": statistics.median,
    "mode": _mode,
}
_FUNCTIONS: dict[str, _Function] = {
    **{name: _itemwise(function) for name, function in _OF_NUMBERS.items()},
    **{name: _of_items(function) for name, function in _OF_LISTS.items()},
    "len": len,
    "count": _count,
    "sorted": lambda items, reverse=False: sorted(items, reverse=reverse),
    "reversed": lambda items: list(items)[::-1],
    "list": list,
    "enumerate": lambda items, start=0: [list(pair) for pair in enumerate(items, start)],
    "range": _range,
    "zip": lambda first, second: [list(pair) for pair in zip(first, second, strict=True)],
}
FUNCTION_NAMES = frozenset(_FUNCTIONS)
