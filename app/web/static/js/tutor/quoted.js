// A span of a page's stored text, as a run of words: its TeX set, and a table's row as its cells.

import { api } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { cellsOf, isRow } from "../lib/rows.js";
import { html, useContext } from "../lib/view.js";
import { OpenBook } from "../reader/open-book.js";
import { Formula } from "./formula.js";
import { withScripts } from "./scripts.js";

// Only the page can say whether these are TeX and a table's borders, or prices and a shell's pipe.
const MAY_BE_NOTATION = /[$\\|]/;
const ASIDE = /\[(picture|in the figure)(?:: ([^\]]*))?\]/;

/** `citation` needs only its `page` and `quote`. Any `matches` that it has are marked. `header` is the
 * citation that heads its table. */
export function Quoted({ citation, header }) {
  const book = useContext(OpenBook);
  const bookId = citation.book_id ?? book?.id;
  const isInDoubt = bookId && citation.page && MAY_BE_NOTATION.test(citation.quote);
  const { value: page } = useLoad(
    async () => (isInDoubt ? api.get(`/books/${bookId}/pages/${citation.page}`) : null),
    [isInDoubt && [bookId, citation.page]],
  );
  const headings = header ? linesOf(placed(header, page))[0].cells : null;
  const cell = (words, place) =>
    words && html`<span class="cell"><small>${headings?.[place]}</small> ${words}</span> `;
  return linesOf(placed(citation, page)).map(({ words, cells }, place) => [
    place > 0 && "\n",
    cells?.map(cell) ?? words,
  ]);
}

/** The quote's span in the page. If the page has not come, or has changed, the quote stands for it. */
function placed({ quote, start, matches = [] }, page) {
  const length = [...quote].length;
  const at = page?.text.indexOf(quote, [...page.text].slice(0, start ?? 0).join("").length) ?? -1;
  const from = at < 0 ? 0 : [...page.text.slice(0, at)].length;
  return {
    ...(at < 0 ? { text: quote, marks: [] } : page),
    start: from,
    end: from + length,
    matches: matches.map((match) => ({ start: match.start - start + from, end: match.end - start + from })),
  };
}

/** Each line that the span meets, as its `words` or its `cells`. A cell that lies outside the span is null. */
function linesOf({ text, marks, matches, start, end }) {
  const points = [...text];
  const formulas = marks.filter(({ tex }) => tex).toSorted((one, other) => one.start - other.start);
  function words(from, to) {
    [from, to] = [Math.max(from, start), Math.min(to, end)];
    const plain = (until) => withAsides(points.slice(from, until).join(""), marker(points, from, matches));
    const parts = [];
    for (const formula of formulas.filter((each) => each.start < to && from < each.end)) {
      const set = html`<${Formula} tex=${formula.tex} />`;
      const isMatch = matches.some((match) => match.start < formula.end && formula.start < match.end);
      parts.push(plain(formula.start), isMatch ? html`<mark>${set}</mark>` : set);
      from = formula.end;
    }
    return [...parts, plain(to)];
  }
  let next = 0;
  return text.split("\n").flatMap((line) => {
    const at = next;
    next += [...line].length + 1;
    if (next - 1 <= start || end <= at) return [];
    if (!isRow(line)) return { words: words(at, next - 1) };
    const cells = cellsOf(line).map((cell) => {
      if (at + cell.end < start || end < at + cell.start) return null;
      return cell.text ? words(at + cell.start, at + cell.end) : "–";
    });
    return { cells };
  });
}

/** Shows runs of the text from `from` on, which it must be given in order, with the matches in them marked. */
function marker(points, from, matches) {
  let rest = points.slice(from).join("");
  return (run) => {
    const at = rest.indexOf(run);
    const start = from + [...rest.slice(0, at)].length;
    const end = start + [...run].length;
    [from, rest] = [end, rest.slice(at + run.length)];
    const inside = matches.filter((match) => match.start < end && start < match.end);
    const edges = inside.flatMap((match) => [Math.max(match.start, start), Math.min(match.end, end)]);
    return [start, ...edges].map((edge, place) => {
      const words = points
        .slice(edge, edges[place] ?? end)
        .join("")
        .replaceAll("\\|", "|");
      return place % 2 && words ? html`<mark>${words}</mark>` : words;
    });
  };
}

function withAsides(text, show) {
  const { index, 0: whole, 1: kind, 2: words = "" } = ASIDE.exec(text) ?? {};
  if (!whole) return withScripts(text, show);
  return [
    withScripts(text.slice(0, index), show),
    html`<small lang="en">${kind}</small> ${show(words)}`,
    withAsides(text.slice(index + whole.length), show),
  ];
}

/** What the learner selected in the book. */
export function Selected({ selection: { text, page } }) {
  return html`<blockquote dir="auto"><${Quoted} citation=${{ quote: text, page }} /></blockquote>`;
}
