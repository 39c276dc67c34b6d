// A page's stored text, set as the book has it: tables, code, pictures and formulas. Every element is of our
// choosing and every word stays text, so a quote's offsets mark exactly its words.

import { url } from "../lib/api.js";
import { cellsOf, isRow } from "../lib/rows.js";
import { html } from "../lib/view.js";
import { Formula } from "../tutor/formula.js";
import { Found } from "./find-marks.js";

const TAGS = { strong: "strong", emphasis: "em", code: "code" };
const GAP = "The file has something here that could not be read.";
// The contents often leave out a heading's number.
const NUMBER = /^\d[\d.]* /;
// What the text has in a picture's place, and the words within a figure, which it adds to the caption.
const STAND_IN = /^\[(?:picture|unreadable formula)(?:\]|: )/;
const WITHIN_FIGURE = / \[in the figure: .*\]$/;

/** Offsets count code points, which are not what indexes a string here. */
export function PageText({ book, text, marks, quote, kept, headings, matches = [] }) {
  const points = [...text];
  const standIns = standInsOf(points, marks);
  const page = { book, points, marks: [...marks, ...standIns], quote, kept, matches };
  const covers = (line, kind) => marks.some((mark) => mark.kind === kind && holds(mark, line));
  const shown = new Set(standIns.map(({ picture }) => picture));
  const pictures = (lines) =>
    marks
      .filter((mark) => mark.picture && meets(mark, { start: lines[0].start, end: lines.at(-1).end }))
      .filter(({ picture }) => !shown.has(picture) && shown.add(picture))
      // What it shows is said by the caption that follows.
      .map(({ picture }) => html`<img src=${pictureAddress(book, picture)} alt="" />`);
  const kindOf = (line) => (covers(line, "listing") ? "listing" : isRow(line.text) ? "table" : null);

  return blocksOf(text, kindOf).map(({ kind, lines }) => {
    const [first, ...rest] = lines;
    if (kind === "listing") {
      return html`<pre data-start=${first.start} dir="ltr" tabindex="0">${inline(page, first.start, lines.at(-1).end)}</pre>`;
    }
    if (kind === "table") {
      const row = (line, tag) =>
        html`<tr>${cellsOf(line.text).map(({ start, end }, _, cells) => {
          const words = inline(page, line.start + start, line.start + end);
          const span = cells.length === 1 ? cellsOf(first.text).length : 1;
          return html`<${words.length ? tag : "td"} colspan=${span}>${words}<//>`;
        })}</tr>`;
      return html`${pictures(lines)}<div class="table" data-start=${first.start} tabindex="0"><table dir="auto">
        <thead>${row(first, "th")}</thead><tbody>${rest.map((line) => row(line, "td"))}</tbody>
      </table></div>`;
    }
    const isListed = [first.text, first.text.replace(NUMBER, "")].some((title) => headings.includes(title));
    const tag = isListed || covers(first, "heading") ? "h2" : "p";
    return html`${pictures(lines)}<${tag} data-start=${first.start} dir="auto" tabindex="-1">${inline(page, first.start, first.end)}<//>`;
  });
}

const pictureAddress = (book, picture) => url(`/books/${book.id}/pictures/${picture}`);

/** Marks for the words that only say what a picture shows, which are for those who cannot see it. */
function standInsOf(points, marks) {
  return marks.flatMap(({ kind, start, end, picture }) => {
    const words = kind === "picture" ? points.slice(start, end).join("") : "";
    if (STAND_IN.test(words)) {
      const alt = words.replace(STAND_IN, "").replace("]", "").trim() || "A picture";
      return { kind: "stand-in", start, end, picture, alt };
    }
    const [within] = WITHIN_FIGURE.exec(words) ?? [];
    return within ? { kind: "unseen", start: end - [...within].length, end } : [];
  });
}

/** Lines of one kind that follow each other are one block. A line of no kind is a block by itself. */
function blocksOf(text, kindOf) {
  const blocks = [];
  let start = 0;
  for (const words of text.split("\n")) {
    const line = { text: words, start, end: start + [...words].length };
    const kind = kindOf(line);
    if (kind && blocks.at(-1)?.kind === kind) blocks.at(-1).lines.push(line);
    else blocks.push({ kind, lines: [line] });
    start = line.end + 1;
  }
  return blocks.filter(({ lines }) => lines.some((line) => line.text));
}

/** Each run says which span of the text it shows, for `offsets.js`. */
function inline({ book, points, marks, quote, kept, matches }, start, end) {
  const here = marks.filter((mark) => meets(mark, { start, end }));
  const found = matches.filter((match) => meets(match, { start, end }));
  const wholes = here.filter(({ kind }) => kind === "formula" || kind === "stand-in");
  const edges = [quote, ...kept, ...found, ...here]
    .flatMap((span) => [span.start, span.end])
    .filter((edge) => start < edge && edge < end)
    .filter((edge) => !wholes.some((whole) => whole.start < edge && edge < whole.end));
  const cuts = [...new Set([start, ...edges, end])].sort((a, b) => a - b);
  return cuts.slice(1).map((cut, place) => {
    const span = { start: cuts[place], end: cut };
    const own = here.filter((mark) => holds(mark, span));
    const whole = wholes.find((mark) => holds(mark, span));
    const { tex, mathml, picture, alt } = whole ?? {};
    let part = points.slice(span.start, span.end).join("");
    const isAlone = span.start === start && span.end === end;
    if (tex) part = html`<${Formula} tex=${tex} display=${isAlone} />`;
    if (mathml) part = html`<math display=${isAlone ? "block" : "inline"}>${mathOf(mathml)}</math>`;
    if (mathml && isAlone) part = html`<span class="formula display" tabindex="0">${part}</span>`;
    if (picture) part = html`<img src=${pictureAddress(book, picture)} alt=${alt} />`;
    const isUnseen = own.some(({ kind }) => kind === "unseen");
    part = html`<span class=${isUnseen && "unseen"} data-from=${span.start} data-to=${span.end}
      data-whole=${whole && ""}>${part}</span>`;
    if (own.some(({ kind }) => kind === "unread"))
      part = html`<span class="gap" lang="en" title=${GAP}>${part}</span>`;
    for (const { kind } of own) if (kind in TAGS) part = html`<${TAGS[kind]}>${part}<//>`;
    const within = found.filter((match) => meets(match, span));
    if (within.length)
      part = html`<${Found} isCurrent=${within.some(({ isCurrent }) => isCurrent)}>${part}<//>`;
    if (meets(quote, span)) return html`<mark>${part}</mark>`;
    return kept.some((own) => meets(own, span)) ? html`<mark class="kept">${part}</mark>` : part;
  });
}

/** The server lets only MathML's own elements through, and none of their attributes. */
function mathOf(node) {
  if (typeof node === "string") return node;
  const [name, ...children] = node;
  return html`<${name}>${children.map(mathOf)}<//>`;
}

const meets = (one, other) => one.start < other.end && other.start < one.end;
const holds = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;
