// The example, figure, formula, table or code that a step of a lesson is about, set as the book has it.

import { api } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { isRow } from "../lib/rows.js";
import { html } from "../lib/view.js";
import { PageText } from "../reader/page-text.js";
import { withScripts } from "../tutor/scripts.js";

const NO_SPAN = { start: 0, end: 0 };
const ENDS_A_SENTENCE = /\p{Sentence_Terminal}[\p{Pf}")]*$/u;

/** `header` is the citation that heads a table's rows. */
export function Exhibit({ book, citation, header, onCite }) {
  const { page, label, quote, picture } = citation;
  const loaded = useLoad(() => api.get(`/books/${book.id}/pages/${page}`), [page]);
  const lead = header && !quote.includes(header.quote) ? `${header.quote}\n` : "";
  const marks = loaded.value ? marksOn(citation, loaded.value, [...lead].length) : [];
  const text = lead + quote;
  const isAmongMarks = marks.some((mark) => picture?.endsWith(`/${mark.picture}`));
  return html`<figure class="exhibit" aria-label="From page ${label}">
    ${picture && !isAmongMarks && html`<img src=${picture.slice(1)} alt="The picture on page ${label}" />`}
    <div lang=${book.language}>
      ${
        marks.length || text.split("\n").some(isRow)
          ? html`<${PageText} book=${book} text=${text} marks=${marks} quote=${NO_SPAN} kept=${[]} headings=${[]} />`
          : html`<${Unmarked} text=${text} />`
      }
    </div>
    <figcaption>
      <button class="link" onClick=${() => onCite(citation)}>Show in the book, p. ${label}</button>
    </figcaption>
  </figure>`;
}

/** A PDF marks neither code nor formulas, so they are told by their shape: they are no sentences. */
function Unmarked({ text }) {
  const lines = text.split("\n");
  const isProse = lines.some((line) => ENDS_A_SENTENCE.test(line));
  if (/^ /m.test(text) || (lines.length > 1 && !isProse))
    return html`<pre dir="ltr" tabindex="0">${text}</pre>`;
  return lines.map((line) => html`<p class=${!isProse && "displayed"} dir="auto">${withScripts(line)}</p>`);
}

/** The page's marks on a quote, as if that began at `to`. There are none if the page's text has changed since. */
function marksOn({ quote, start, end }, { text, marks }, to) {
  if ([...text].slice(start, end).join("") !== quote) return [];
  const moved = (offset) => Math.min(Math.max(offset, start), end) - start + to;
  return marks
    .filter((mark) => mark.start < end && start < mark.end)
    .map((mark) => ({ ...mark, start: moved(mark.start), end: moved(mark.end) }));
}
