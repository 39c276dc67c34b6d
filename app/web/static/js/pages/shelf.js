import { allBooks, api } from "../lib/api.js";
import { count, percent, quoted } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { Cover } from "../ui/cover.js";
import { Bar, Time } from "../ui/figures.js";
import { Empty, Loaded } from "../ui/notices.js";
import { Page } from "../ui/shell.js";

const POLL_MS = 2000;
const SEARCH_FROM_BOOKS = 9;
const PLACEHOLDER = html`<div class="shelf" role="status" aria-label="Loading">
  ${[1, 2, 3, 4].map(() => html`<div class="cover ghost" />`)}
</div>`;

/** The books last read come first. One that failed is the admin's business. */
async function loadShelf() {
  const [books, places, due] = await Promise.all([
    allBooks(),
    api.get("/me/places"),
    api.get("/practice", { due: true }),
  ]);
  const readAt = ({ place }) => (place ? Date.parse(place.updated_at) : 0);
  return books
    .filter((book) => book.status !== "failed")
    .map((book) => ({
      ...book,
      place: places.find((place) => place.book_id === book.id),
      dueCount: due.filter((exercise) => exercise.book_id === book.id).length,
    }))
    .sort((one, other) => readAt(other) - readAt(one));
}

export function ShelfPage({ user }) {
  const shelf = useLoad(loadShelf, [], (books) => books.some((book) => !book.answerable) && POLL_MS);
  const [sought, setSought] = useState("");
  const search =
    shelf.value?.length >= SEARCH_FROM_BOOKS &&
    html`<input type="search" class="search" aria-label="Find a book" placeholder="Find a book" dir="auto"
      onInput=${(event) => setSought(event.target.value.trim())} />`;
  return html`<${Page} title="Your shelf" actions=${search}>
    <${Loaded} from=${shelf} placeholder=${PLACEHOLDER}>
      ${(books) => (books.length ? html`<${Shelf} books=${books} sought=${sought} />` : html`<${NoBooks} user=${user} />`)}
    <//>
  <//>`;
}

function Shelf({ books, sought }) {
  const found = books.filter((book) => book.title.toLowerCase().includes(sought.toLowerCase()));
  if (!found.length) return html`<${Empty} icon="search" title="No title holds ${quoted(sought)}" />`;
  return html`
    ${!sought && books[0].place && books[0].answerable && html`<${LastRead} book=${books[0]} />`}
    <ul class="shelf">${found.map((book) => html`<li key=${book.id}><${ShelvedBook} book=${book} /></li>`)}</ul>
  `;
}

function LastRead({ book }) {
  return html`<section class="card last-read" aria-label="Last read">
    <${Cover} book=${book} />
    <div>
      <p class="eyebrow">Last read <${Time} of=${book.place.updated_at} /></p>
      <h2><bdi>${book.title}</bdi></h2>
      <p class="muted"><${Bar} share=${book.place.page / book.pages} />${book.place.page} of ${count(book.pages, "page")}</p>
    </div>
    <a class="button primary" href="#/books/${book.id}">Continue reading</a>
  </section>`;
}

function ShelvedBook({ book }) {
  const face = html`<${Cover} book=${book} /><h2><bdi>${book.title}</bdi></h2>`;
  if (!book.answerable) {
    return html`<div class="shelved waiting">${face}<p class="muted">Being prepared, ${percent(book.progress)}</p></div>`;
  }
  return html`<a class="shelved" href="#/books/${book.id}">
    ${face}
    <p class="muted">
      ${count(book.pages, "page")}${book.dueCount > 0 && html` · <strong>${book.dueCount} to practise</strong>`}
    </p>
  </a>`;
}

function NoBooks({ user }) {
  return html`<${Empty} icon="library" title="The shelf is empty">
    ${
      user.role === "admin"
        ? html`<p>Add a PDF, an EPUB, a Word file or slides, and you can question it within moments.</p>
          <a class="button primary" href="#/admin/books">Add books</a>`
        : html`<p>Books appear here as soon as your admin adds them.</p>`
    }
  <//>`;
}
