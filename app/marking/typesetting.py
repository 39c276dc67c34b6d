"""Writes an expression as it would stand on a blackboard, with known values put in for their names."""

import ast
from collections.abc import Mapping
from typing import NamedTuple

from app.marking.calculator import Value, shown, value_of

_LOOSEST, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
_OPERATORS: dict[type[ast.AST], tuple[str, int]] = {
    ast.Add: ("+", _SUM),
    ast.Sub: ("-", _SUM),
    ast.Mult: ("×", _PRODUCT),
    ast.Div: ("/", _PRODUCT),
    ast.FloorDiv: ("//", _PRODUCT),
    ast.Mod: ("%", _PRODUCT),
}
_COMPARISONS: dict[type[ast.AST], str] = {ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥"}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MAX_TERMS = 20
_MAX_STAGES = 8


class _Written(NamedTuple):
    text: str
    binding: int = _ATOM

    def at(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


class _UnwritableError(Exception):
    """It has a part that only code can say."""


def typeset(tree: ast.expr, known: Mapping[str, Value]) -> list[str]:
    """The expression, and then its stages if it shows an order of operations. The calculator has computed it.

    Empty if mathematics has no way to write it.
    """
    if isinstance(tree, ast.Subscript):
        return []
    try:
        stages = [_Typesetter(known).write(tree).text]
        while _shows_order(tree):
            name = f"#{len(stages)}"
            first = min(_ready(tree), key=lambda pair: pair[0])[1]
            known = {**known, name: value_of(first, known)}
            tree = _replaced(tree, first, ast.Name(name))
            stages.append(_Typesetter(known).write(tree).text)
    except (_UnwritableError, RecursionError):
        return []
    return stages


def _shows_order(tree: ast.expr) -> bool:
    """Whether it is a short calculation on figures alone, with operators that bind unequally."""
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.expr)]
    operations = [node for node in nodes if isinstance(node, ast.BinOp)]
    names = (node.id for node in nodes if isinstance(node, ast.Name))
    return (
        all(isinstance(node, ast.BinOp | ast.UnaryOp | ast.Constant | ast.Name) for node in nodes)
        and all(name.startswith("#") for name in names)
        and len(operations) <= _MAX_STAGES
        and len(set(map(_binding, operations))) > 1
    )


def _binding(node: ast.BinOp) -> int:
    return _POWER if isinstance(node.op, ast.Pow) else _OPERATORS[type(node.op)][1]


def _ready(
    node: ast.expr, outer: int = _LOOSEST, brackets: int = 0
) -> list[tuple[tuple[int, int], ast.expr]]:
    """The operations whose operands are known, from the left. The least rank is the first to be done."""
    match node:
        case ast.UnaryOp(_, operand):
            return _ready(operand, _POWER, brackets)
        case ast.BinOp(left, _, right):
            binding = _binding(node)
            brackets += binding < outer
            inner = _ready(left, binding, brackets) + _ready(right, binding + 1, brackets)
            return inner or [((-brackets, -binding), node)]
    return []


def _replaced(node: ast.expr, old: ast.expr, new: ast.expr) -> ast.expr:
    match node:
        case _ if node is old:
            return new
        case ast.UnaryOp(sign, operand):
            return ast.UnaryOp(sign, _replaced(operand, old, new))
        case ast.BinOp(left, sign, right):
            return ast.BinOp(_replaced(left, old, new), sign, _replaced(right, old, new))
    return node


class _Typesetter:
    def __init__(self, known: Mapping[str, Value]) -> None:
        self._known = known

    def write(self, node: ast.expr) -> _Written:
        match node:
            case ast.Name(name) if name not in self._known:
                return _Written("π" if name == "pi" else name)
            case ast.Constant(float(number)) if "e" not in repr(number):
                return _Written(repr(number).removesuffix(".0"))
            case ast.Name() | ast.Constant() | ast.Subscript():
                return _figure(value_of(node, self._known))
            case ast.List(items):
                return _Written(f"[{', '.join(self.write(item).text for item in items)}]")
            case ast.ListComp(each, [loop]) | ast.GeneratorExp(each, [loop]):
                return _Written(f"[{', '.join(item.text for item in self._unrolled(each, loop))}]")
            case ast.UnaryOp(ast.USub(), operand):
                return _Written(f"-{self.write(operand).at(_POWER)}", _PRODUCT)
            case ast.BinOp(base, ast.Pow(), exponent):
                return _power(self.write(base), self.write(exponent))
            case ast.BinOp(left, sign, right):
                return _joined([self.write(left), self.write(right)], *_OPERATORS[type(sign)])
            case ast.Compare(left, [sign], [right]) if type(sign) in _COMPARISONS:
                return _joined([self.write(left), self.write(right)], _COMPARISONS[type(sign)], _LOOSEST)
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(name, arguments)
        raise _UnwritableError

    def _call(self, name: str, arguments: list[ast.expr]) -> _Written:
        match name, arguments:
            case "len", [ast.Name() | ast.List() as items]:
                return _Written(str(len(self._items(items))))
            case "sum" | "mean", [items] if 0 < len(terms := self._terms(items)) <= _MAX_TERMS:
                total = _joined(terms, "+", _SUM)
                return total if name == "sum" else _joined([total, _figure(len(terms))], "/", _PRODUCT)
            case "sqrt", [square]:
                return _Written(f"√{self.write(square).at(_ATOM)}", _POWER)
            case "factorial", [n]:
                return _Written(f"{self.write(n).at(_ATOM)}!", _POWER)
            case "log", [_]:
                name = "ln"
            case "sind" | "cosd" | "tand", [angle]:
                return _Written(f"{name[:-1]}({self.write(angle).at(_ATOM)}°)")
        return _Written(f"{name}({', '.join(self.write(each).text for each in arguments)})")

    def _items(self, node: ast.expr) -> list[Value]:
        if not isinstance(items := value_of(node, self._known), list | str):
            raise _UnwritableError
        return list(items)

    def _terms(self, node: ast.expr) -> list[_Written]:
        match node:
            case ast.ListComp(each, [loop]) | ast.GeneratorExp(each, [loop]):
                return self._unrolled(each, loop)
        return [_figure(+item if isinstance(item, bool) else item) for item in self._items(node)]

    def _unrolled(self, each: ast.expr, loop: ast.comprehension) -> list[_Written]:
        """A comprehension's expression, once for each item."""
        names = [node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name)]
        rows = self._items(ast.ListComp(ast.List([ast.Name(name) for name in names]), [loop]))
        if len(rows) > _MAX_TERMS:
            raise _UnwritableError
        bound = (dict(zip(names, row, strict=True)) for row in rows if isinstance(row, list))
        return [_Typesetter({**self._known, **values}).write(each) for values in bound]


def _figure(value: Value) -> _Written:
    text = shown(value)
    is_atom = isinstance(value, list | str) or not (text.startswith("-") or " " in text)
    return _Written(text, _ATOM if is_atom else _PRODUCT)


def _joined(operands: list[_Written], sign: str, binding: int) -> _Written:
    first, *rest = operands
    later = (each.at(_ATOM if each.text.startswith("-") else binding + 1) for each in rest)
    return _Written(f" {sign} ".join([first.at(binding), *later]), binding)


def _power(base: _Written, exponent: _Written) -> _Written:
    is_whole = exponent.text.removeprefix("-").isdecimal()
    raised = exponent.text.translate(_RAISED) if is_whole else f"^{exponent.at(_ATOM)}"
    return _Written(base.at(_ATOM) + raised, _POWER)
