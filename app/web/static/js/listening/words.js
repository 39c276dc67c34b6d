// What is said for a page's stored text, or for an answer as it is shown.

import { cellsOf, isRow } from "../lib/rows.js";

// As in an answer's Markdown, two prices are no formula.
const TEX = /\$\$([^$]+)\$\$|\$(?!\s)([^$\n]*[^\s$\\])\$(?!\d)/g;
const FRACTION = /\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}/g;
const TYPESETTING =
  /\\(?:left|right|q?quad|text\w*|math\w+|operatorname|(?:begin|end)\{\w+\*?\})|\\\W|[\\{}_&]/g;
const BLOCKS = "p, h3, li, pre, tr, br, .miscalculated";
const SILENT = ".page-mark, [role=img]";

/** Without TeX's commands and a table's bars. Signs are left, since a voice names them in its own language. */
export function speakable(text) {
  const plain = (_, displayed, inline) =>
    (displayed ?? inline).replace(FRACTION, "$1 / $2").replace(TYPESETTING, " ");
  const cells = (row) => cellsOf(row).flatMap((cell) => cell.text || []);
  const lines = text.split("\n").map((line) => (isRow(line) ? cells(line).join(", ") : line));
  return lines.join("\n").replace(TEX, plain).replace(/ +/g, " ").trim();
}

/** Each has its `words`, and its `start` and `end` in UTF-16 units. A formula or a table's row is never cut. */
export function sentencesOf(text, language) {
  const mask = (whole) => "X".repeat(whole.length);
  const masked = text.replace(TEX, mask).replace(/^\| .*\|$/gm, mask);
  return [...new Intl.Segmenter(language, { granularity: "sentence" }).segment(masked)]
    .map(({ index, segment }) => ({ start: index, end: index + segment.trimEnd().length }))
    .map((span) => ({ ...span, words: speakable(text.slice(span.start, span.end)) }))
    .filter(({ words }) => /[\p{L}\p{N}]/u.test(words));
}

/** An answer's `text` without its marks, and `rangeOf`, which finds a span of that text in the element. */
export function textOf(answer) {
  const pieces = [];
  let text = "";
  function visit(node) {
    const formula = node.dataset?.tex;
    if (node instanceof Text || formula) {
      pieces.push({ node, start: text.length });
      text += formula ? `$$${formula}$$` : node.data;
    } else if (!node.matches(SILENT)) {
      if (node.matches("sup")) text += "^";
      node.childNodes.forEach(visit);
      text += node.matches(BLOCKS) ? "\n" : node.matches("td, th") ? ", " : "";
    }
  }
  visit(answer);

  function rangeOf({ start, end }) {
    const [first, last] = [start, end - 1].map(
      (at) => pieces.findLast((piece) => piece.start <= at) ?? pieces[0],
    );
    const within = ({ node, start }, at) => Math.min(Math.max(at - start, 0), node.length);
    const range = new Range();
    if (first.node instanceof Text) range.setStart(first.node, within(first, start));
    else range.setStartBefore(first.node);
    if (last.node instanceof Text) range.setEnd(last.node, within(last, end));
    else range.setEndAfter(last.node);
    return range;
  }
  return { text, rangeOf };
}
