"""Read Markdown, keeping the TeX, the arithmetic and the angle brackets that a renderer would swallow."""

import html
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock, paragraph, table
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from app.clean_text import one_line
from app.library.flowing.illustrations import Illustrate
from app.library.flowing.manuscript import Manuscript, opening_title
from app.library.flowing.markup import Surroundings, parse, read_page
from app.library.flowing.signposts import remove_signposts
from app.library.flowing.web_page import mark_absent_pictures

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_TOML_TITLE = re.compile(r"^title *= *[\"'](.*)[\"']", re.MULTILINE)
_BRACKETED_TEX = re.compile(r"\\\((.+?)\\\)|\\\[(.*?[\\=^_].*?)\\\]", re.DOTALL)
_KNOWN_TAGS = (
    "sup|sub|del|s|strike|br|img|m[a-z]+|table|t[rdh]|thead|tbody|caption|figure|figcaption|details|summary"
)
_KNOWN_TAG = re.compile(rf"\s*(?:<!--|</?(?:{_KNOWN_TAGS})(?:\s[^<>]*)?/?>)")
_KNOWN_BLOCK = re.compile(r"\s*<(?:div|p|ol|ul|center|section|aside|h[1-6])[\s>]")
_OUTER_BARS = re.compile(r"^\||(?<!\\)\|[\s|]*$")
_DEEPEST, _LEVELS_IN_A_BLOCK = 100, 5
_BOXES = {"[ ] ": "☐ ", "[x] ": "☒ ", "[X] ": "☒ "}
_OPERAND = re.compile(r"[A-Za-z0-9)\]]$")
_AFTER_A_SIGN = re.compile(r"[A-Za-z0-9(\[]")


def read_markdown(text: str, illustrate: Illustrate) -> Manuscript:
    """HTML that sets out the text is obeyed. Other tags stay as typed, so that `List<int>` is not lost."""
    title = None
    if (front := _FRONT_MATTER.match(text)) and (fields := _fields(*front.groups())) is not None:
        text, title = text[front.end() :], one_line(str(fields.get("title") or ""))
    soup = parse(_parser().render(text))
    for picture in soup.find_all("img", alt=""):  # In Markdown, that does not make it an ornament.
        picture.attrs.pop("alt", None)
    mark_absent_pictures(soup)
    remove_signposts(soup)
    pieces = read_page(soup, Surroundings(illustrate=illustrate))
    heading = opening_title(pieces)  # Markdown has no other way to print its title, which is no section.
    return Manuscript(pieces[1:] if heading else pieces, title or heading)


def _fields(fence: str, block: str) -> dict[str, Any] | None:
    """None if the block is only text between two rules."""
    if fence == "+++":
        return {"title": named[1]} if (named := _TOML_TITLE.search(block)) else {}
    try:
        fields = yaml.load(block, yaml.BaseLoader)
    except yaml.YAMLError:  # People leave a title with a colon in it unquoted.
        fields = (
            dict(re.findall(r"^([\w-]+): *(.*)", block, re.MULTILINE))
            if re.match(r"[\w-]+:", block)
            else None
        )
    return (
        fields
        if isinstance(fields, dict) and not any(" " in key.strip() and key[0].isupper() for key in fields)
        else None
    )


def _parser() -> MarkdownIt:
    parser = MarkdownIt(
        "commonmark", {"maxNesting": _DEEPEST + _LEVELS_IN_A_BLOCK}, renderer_cls=_Renderer
    ).enable(["table", "strikethrough"])
    parser.use(
        dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
    )
    parser.use(amsmath_plugin).use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    parser.inline.ruler.before("escape", "bracketed_tex", _bracketed_tex)
    parser.block.ruler.at("table", _whole_table, {"alt": ["paragraph", "reference"]})
    parser.block.ruler.before("table", "too_deep", _too_deep)
    parser.core.ruler.before("inline", "boxes", _tick_boxes)
    parser.core.ruler.push("arithmetic", _keep_arithmetic)
    for kind, fence in (
        ("math_inline", "$"),
        ("math_inline_double", "$$"),
        ("math_block", "$$"),
        ("amsmath", ""),
    ):
        parser.add_render_rule(kind, lambda _, tokens, n, *__, fence=fence: _formula(tokens[n], fence))
    parser.add_render_rule("footnote_ref", lambda _, tokens, n, *__: _note_mark(tokens[n]))
    return parser


class _Renderer(RendererHTML):
    def html_inline(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        tag = tokens[idx].content
        closing = f"</{re.split(r'[^a-z]', tag[1:])[0]}>"
        # "<s>" is markup only if it is closed, and so is "<sub>".
        is_whole = tag.startswith(("</", "<!", "<br", "<img")) or any(
            t.content == closing for t in tokens[idx:]
        )
        return tag if _KNOWN_TAG.match(tag) and is_whole else html.escape(tag)

    def html_block(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        block = tokens[idx].content
        known = _KNOWN_TAG.match(block) or _KNOWN_BLOCK.match(block.replace("</", "<", 1))
        return block if known else f"<p>{html.escape(block)}</p>"

    def footnote_reference_open(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        first = next((token for token in tokens[idx:] if token.children), None)
        if first and first.children:
            first.children.insert(0, Token("text", "", 0, content=f"[{tokens[idx].meta['label']}] "))
        return ""

    def footnote_reference_close(self, *_: Any) -> str:
        return ""


def _formula(token: Token, fence: str) -> str:
    tex, tag = html.escape(one_line(token.content)), "div" if token.block else "span"
    return f'<{tag} data-tex="{tex}">{fence}{tex}{fence}</{tag}>'


def _note_mark(token: Token) -> str:
    return html.escape(f"[{token.meta['label']}]")


def _too_deep(state: StateBlock, first_line: int, end_line: int, silent: bool) -> bool:
    """At its limit the parser drops the rest of the file. Short of that, what is deeper is read as typed."""
    if state.level < _DEEPEST:
        return False
    paragraph(state, first_line, end_line, silent)
    # A tight list would run its paragraphs together.
    state.tokens[-3].type, state.tokens[-1].type = "typed_open", "typed_close"
    return True


def _whole_table(state: StateBlock, first_line: int, end_line: int, silent: bool) -> bool:
    """The parser drops the cells that a row has too many of, as "P(A|B)" makes. The last one takes them."""
    first_token = len(state.tokens)
    found = table(state, first_line, end_line, silent)
    cells = (token for token in state.tokens[first_token:] if token.type == "inline")
    for line, row in groupby(cells, key=lambda cell: cell.map[0] if cell.map else first_line):
        *others, last = row
        typed = escapedSplit(_OUTER_BARS.sub("", getLine(state, line).strip()))
        last.content = "|".join(typed[len(others) :]).strip()
    return found


def _tick_boxes(state: StateCore) -> None:
    for item, text in zip(state.tokens, state.tokens[2:], strict=False):
        if item.type == "list_item_open" and text.type == "inline" and (box := _BOXES.get(text.content[:4])):
            text.content = box + text.content[4:]


def _bracketed_tex(state: StateInline, silent: bool) -> bool:
    if (found := _BRACKETED_TEX.match(state.src, state.pos, state.posMax)) is None:
        return False
    if not silent:
        state.push("math_inline" if found[1] else "math_inline_double", "math", 0).content = (
            found[1] or found[2]
        )
    state.pos = found.end()
    return True


def _keep_arithmetic(state: StateCore) -> None:
    """Stars with an operand on each side multiply, as in 2*3*4, and stress nothing."""
    for block in state.tokens:
        tokens, opened = block.children or [], []
        for n, token in enumerate(tokens):
            if token.type in ("em_open", "strong_open"):
                opened.append(n)
            elif token.type in ("em_close", "strong_close"):
                first = opened.pop()
                before = "".join(each.content for each in tokens[:first])[-1:]
                inside = "".join(each.content for each in tokens[first:n])
                after = "".join(each.content for each in tokens[n : n + 3])
                if _OPERAND.match(before) and (_AFTER_A_SIGN.match(after) or not inside.isalpha()):
                    for star in (tokens[first], token):
                        star.type, star.content, star.nesting = "text", star.markup, 0
