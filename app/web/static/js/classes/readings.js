// The readings that a teacher has set, and the form for one.

import { api } from "../lib/api.js";
import { count, moment } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { Rows } from "../ui/figures.js";
import { Field, Select } from "../ui/forms.js";
import { Icon } from "../ui/icon.js";
import { Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";

const DEEPEST_LEVEL = 3;

export function factsOf({ book_title, first_label, last_label, due_at }) {
  const pages = first_label === last_label ? `p. ${first_label}` : `pp. ${first_label}–${last_label}`;
  return html`<bdi>${book_title}</bdi>, ${pages}${due_at && ` · due ${moment(due_at)}`}`;
}

export const useReadingsAndBooks = ({ address }) =>
  useLoad(() => Promise.all(["readings", "books"].map((part) => api.get(`${address}/${part}`))), []);

export function Readings({ group }) {
  const loaded = useReadingsAndBooks(group);
  const [dialog, open] = useDialog();
  const [readings, books = []] = loaded.value ?? [];
  const row = (reading) => html`<li key=${reading.id}>
    <div>
      <a href="#${group.address}/readings/${reading.id}"><strong><bdi>${reading.title}</bdi></strong></a>
      <small>${factsOf(reading)} · ${count(reading.exercises, "exercise")}</small>
    </div>
    <span class="tag ${reading.published ? "warm" : ""}">${reading.published ? "Published" : "Draft"}</span>
  </li>`;
  const none = books.length
    ? "Set a chapter to read. You review its exercises before the class sees them."
    : html`The class needs a book first. <a href="#${group.address}/books">Add one</a>.`;
  const set = html`<button class="primary" onClick=${() => open(NewReading, { group, books })}>
    <${Icon} name="plus" />Set a reading
  </button>`;
  return html`<${Card} title="Readings" actions=${books.length > 0 && set}>
    <${Loaded} from=${loaded}>
      ${() => html`<${Rows} of=${readings} row=${row} none=${none} />`}
    <//>
    ${dialog}
  <//>`;
}

function NewReading({ group, books, onClose }) {
  const [bookId, setBookId] = useState(books[0].book_id);
  const [part, setPart] = useState("");
  const book = useLoad(
    () => Promise.all(["outline", "pages"].map((what) => api.get(`/books/${bookId}/${what}`))),
    [bookId],
  );
  const [outline = [], pages = []] = book.value ?? [];
  const parts = [
    ["", "The whole book"],
    ["pages", "A run of pages"],
    ...outline
      .filter(({ level }) => level <= DEEPEST_LEVEL)
      .map(({ id, title, level }) => [id, "\u2003".repeat(level - 1) + title]),
  ];
  async function save({ first, last, ...fields }) {
    const scope =
      part === "pages" ? { pages: runOf(pages, first, last) } : part ? { section: Number(part) } : null;
    const { id } = await api.post(`${group.address}/readings`, {
      book_id: bookId,
      scope,
      ...termsOf(fields),
    });
    location.assign(`#${group.address}/readings/${id}`);
  }
  function chooseBook(id) {
    setBookId(id);
    setPart("");
  }
  return html`<${FormDialog} title="Set a reading" submit="Continue" onSubmit=${save} onClose=${onClose}>
    <${Select} label="Book" options=${books.map(({ book_id, title }) => [book_id, title])} value=${bookId}
      onChange=${chooseBook} />
    <${Loaded} from=${book}>${() => html`<${Select} label="Part" options=${parts} value=${part}
      onChange=${setPart} />`}<//>
    ${
      part === "pages" &&
      html`<${Field} label="From page" name="first" /><${Field} label="To page" name="last" />`
    }
    <${Terms} />
  <//>`;
}

/** The positions in the file of the pages with those printed numbers. A book may start its numbers again. */
function runOf(pages, ...typed) {
  const [firsts, lasts] = typed.map((number) => {
    const found = pages.filter(({ label }) => label.toLowerCase() === number.trim().toLowerCase());
    if (found.length) return found;
    const [opening, closing] = [pages[0].label, pages.at(-1).label];
    throw new Error(`No page has the number ${number}. The book’s pages go from ${opening} to ${closing}.`);
  });
  const last = lasts.find(({ page }) => page >= firsts[0].page);
  if (!last)
    throw new Error(
      `Page ${firsts[0].label} comes after page ${lasts[0].label}. Give the earlier page first.`,
    );
  return [firsts.findLast(({ page }) => page <= last.page).page, last.page];
}

/** The fields that `termsOf` reads. */
export function Terms({ reading = {} }) {
  const due = reading.due_at && new Date(reading.due_at);
  const local = due ? new Date(due - due.getTimezoneOffset() * 60_000).toISOString().slice(0, 16) : "";
  return html`
    <${Field} label="Due" name="due" type="datetime-local" required=${false} defaultValue=${local} />
    <${Field} label="Note to the class" name="note" lines=${2} maxlength="2000" required=${false}
      defaultValue=${reading.note} />
  `;
}

export const termsOf = ({ due, ...rest }) => ({ ...rest, due_at: due ? new Date(due).toISOString() : null });
