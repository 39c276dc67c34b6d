// A class's books, and what the tutor is told about each.

import { BinDialog } from "../bin/losses.js";
import { api } from "../lib/api.js";
import { useBooks } from "../lib/books.js";
import { quoted } from "../lib/format.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { Dialog, FormDialog, useDialog } from "../ui/dialog.js";
import { Rows } from "../ui/figures.js";
import { Check, Field, Select } from "../ui/forms.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Failure, Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";

const LEVELS = {
  "": "As the book is",
  primary: "Primary school",
  secondary: "Secondary school",
  university: "University",
};

const LANGUAGE_HINT =
  "Its English name, such as Spanish, or empty for the learner’s own. Answers in another language than the " +
  "book’s are not checked, and a small model gets them badly wrong.";

export function describe({ level, language, hints_only }) {
  const parts = [hints_only && "Hints only", level && LEVELS[level], language && `Answers in ${language}`];
  return parts.filter(Boolean).join(" · ");
}

export function ClassBooks({ group }) {
  const books = useLoad(() => api.get(`${group.address}/books`), []);
  const [dialog, open] = useDialog(books.reload);
  const remove = ({ book_id, title }) =>
    open(BinDialog, {
      title: `Take ${quoted(title)} out of the class?`,
      submit: "Take out",
      children: html`<p>The class’s readings in it go too. The book stays in the library.</p>`,
      address: `${group.address}/books/${book_id}`,
      id: `${group.id}.${book_id}`,
      name: `The class’s use of ${quoted(title)}`,
      onUndo: books.reload,
    });
  const row = (book) => html`<li key=${book.book_id}>
    <div>
      <a href="#/books/${book.book_id}"><strong><bdi>${book.title}</bdi></strong></a>
      <small>${describe(book.guidance) || "The tutor has no instructions"}</small>
    </div>
    <button aria-label="Instructions for ${book.title}"
      onClick=${() => open(GuidanceDialog, { group, book })}>Instructions</button>
    <${IconButton} icon="x" label="Take out: ${book.title}" title="Take out" onClick=${() => remove(book)} />
  </li>`;
  const add = () => open(AddDialog, { group, held: books.value.map(({ book_id }) => book_id) });
  return html`<${Card} title="Books"
    actions=${
      books.value && html`<button class="primary" onClick=${add}><${Icon} name="plus" />Add a book</button>`
    }>
    <${Loaded} from=${books}>
      ${(all) => html`<${Rows} of=${all} row=${row} none="Begin by adding the book that the class reads." />`}
    <//>
    ${dialog}
  <//>`;
}

function AddDialog({ group, held, onClose }) {
  const books = useBooks({});
  const { error, run } = useAction();
  const add = ({ id }) => run(() => api.put(`${group.address}/books/${id}`, {}).then(onClose));
  const row = (book) => html`<li key=${book.id}>
    <div><bdi>${book.title}</bdi></div>
    ${
      held.includes(book.id)
        ? html`<span class="tag">Added</span>`
        : html`<button aria-label="Add ${book.title}" onClick=${() => add(book)}>Add</button>`
    }
  </li>`;
  return html`<${Dialog} title="Add a book" onClose=${onClose}>
    ${books.finder}
    <${Failure} error=${error} />
    <${Loaded} from=${books}>
      ${(all) => html`<ul class="rows scrolling">${all.filter(({ error }) => !error).map(row)}</ul>`}
    <//>
    ${books.more}
    <p class="muted">Not here? <a href="#/books">Upload it</a> first.</p>
  <//>`;
}

function GuidanceDialog({ group, book: { book_id, title, guidance }, onClose }) {
  const [level, setLevel] = useState(guidance.level ?? "");
  const save = ({ language, hints_only }) =>
    api.put(`${group.address}/books/${book_id}`, {
      level: level || null,
      language: language.trim() || null,
      hints_only: Boolean(hints_only),
    });
  return html`<${FormDialog} title="The tutor and ${quoted(title)}" submit="Save" onSubmit=${save}
    onClose=${onClose}>
    <${Select} label="Level" options=${LEVELS} value=${level} onChange=${setLevel} />
    <${Field} label="Language of answers" name="language" required=${false} maxlength="40"
      defaultValue=${guidance.language ?? ""}
      hint=${LANGUAGE_HINT} />
    <${Check} name="hints_only" defaultChecked=${guidance.hints_only} label="Hints only"
      hint="No answers, summaries or study guide. A missed exercise gives a page to read, not its answer." />
  <//>`;
}
