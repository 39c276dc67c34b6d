// The part of the book that questions and practice are about. A chapter, section or page follows the reading.

import { html, useState } from "../lib/view.js";
import { Select } from "../ui/forms.js";

/** `value` is as the API takes it, and null for the whole book. `onScreen` goes with a question. */
export function useScope(book, { page, section, chapter }) {
  const [wanted, setWanted] = useState("book");
  const [range, setRange] = useState([page, page]);
  const onScreen = { page, offset: section?.first_page === page ? section.start : 0 };
  const part = (noun, { id, title }) => ({
    [noun]: { label: `This ${noun}: ${title}`, value: { section: id } },
  });
  const choices = {
    book: { label: "The whole book", value: null },
    ...(chapter && part("chapter", chapter)),
    ...(section?.level > chapter?.level && part("section", section)),
    page: { label: `This page: ${book.labels[page - 1]}`, value: { pages: [page, page] } },
    range: { label: "A run of pages", value: { pages: range.toSorted((one, other) => one - other) } },
  };
  const kind = [wanted, "chapter", "book"].find((kind) => kind in choices);
  function choose(chosen) {
    if (chosen === "range") setRange([page, Math.min(page + 4, book.pages)]);
    setWanted(chosen);
  }
  const { value } = choices[kind];
  return { value, onScreen, chapter, kind, choices, choose, range, setRange, labels: book.labels };
}

export function ScopePicker({ scope: { kind, choices, choose, range, setRange, labels } }) {
  const options = Object.fromEntries(Object.entries(choices).map(([kind, { label }]) => [kind, label]));
  const end = (label, side) => html`<${Select} label=${label} value=${range[side]}
    options=${Object.fromEntries(labels.map((label, place) => [place + 1, label]))}
    onChange=${(page) => setRange(range.with(side, Number(page)))} />`;
  return html`<div class="scope">
    <${Select} label="About" options=${options} value=${kind} onChange=${choose} />
    ${kind === "range" && html`${end("from", 0)}${end("to", 1)}`}
  </div>`;
}
