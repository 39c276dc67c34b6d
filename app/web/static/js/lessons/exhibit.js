// The example, figure, formula, table or code that a step of a lesson is about, set as the book has it.

import { api } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { PageText } from "../reader/page-text.js";

const NO_SPAN = { start: 0, end: 0 };

/** `header` is the citation that heads a table's rows. Until the page has come, the words are shown plain. */
export function Exhibit({ book, citation, header, onCite }) {
  const { page, label, quote, picture } = citation;
  const loaded = useLoad(() => api.get(`/books/${book.id}/pages/${page}`), [page]);
  const lead = header && !quote.includes(header.quote) ? `${header.quote}\n` : "";
  const marks = loaded.value ? marksOn(citation, loaded.value, [...lead].length) : [];
  const isAmongMarks = marks.some((mark) => picture?.endsWith(`/${mark.picture}`));
  return html`<figure class="exhibit" aria-label="From page ${label}">
    ${picture && !isAmongMarks && html`<img src=${picture.slice(1)} alt="The picture on page ${label}" />`}
    <div lang=${book.language}>
      <${PageText} book=${book} text=${lead + quote} marks=${marks} quote=${NO_SPAN} kept=${[]} headings=${[]} />
    </div>
    <figcaption>
      <button class="link" onClick=${() => onCite(citation)}>Show in the book, p. ${label}</button>
    </figcaption>
  </figure>`;
}

/** The page's marks on a quote, as if that began at `to`. There are none if the page's text has changed since. */
function marksOn({ quote, start, end }, { text, marks }, to) {
  if ([...text].slice(start, end).join("") !== quote) return [];
  const moved = (offset) => Math.min(Math.max(offset, start), end) - start + to;
  return marks
    .filter((mark) => mark.start < end && start < mark.end)
    .map((mark) => ({ ...mark, start: moved(mark.start), end: moved(mark.end) }));
}
