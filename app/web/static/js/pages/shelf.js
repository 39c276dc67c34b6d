import { OffersReceived } from "../classes/offers.js";
import { loadUnfinished } from "../lessons/lessons.js";
import { Unfinished } from "../lessons/unfinished.js";
import { api } from "../lib/api.js";
import { useBooks } from "../lib/books.js";
import { count, percent, quoted } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { Cover } from "../ui/cover.js";
import { Bar, Time } from "../ui/figures.js";
import { Empty, Loaded } from "../ui/notices.js";
import { Page } from "../ui/shell.js";

const POLL_MS = 2000;
const PLACEHOLDER = html`<div class="shelf" role="status" aria-label="Loading">
  ${[1, 2, 3, 4].map(() => html`<div class="cover ghost" />`)}
</div>`;

const loadOwn = () =>
  Promise.all([api.get("/me/places"), api.get("/practice", { due: true }), api.get("/me/uploads")]);

export function ShelfPage({ user }) {
  const isWaiting = (book) => !book.answerable && !book.error;
  const shelf = useBooks({ order: "last_read" }, (books) => books.some(isWaiting) && POLL_MS);
  const [places = [], due = [], room] = useLoad(loadOwn, []).value ?? [];
  const lessons = useLoad(() => loadUnfinished(), []).value ?? [];
  // One that failed is its keeper's business, on the page of books.
  const books = shelf.value
    ?.filter((book) => book.answerable || !book.error)
    .map((book) => ({
      ...book,
      place: places.find((place) => place.book_id === book.id),
      dueCount: due.filter((exercise) => exercise.book_id === book.id).length,
    }));
  const actions = html`<div class="buttons">
    ${shelf.finder}
    ${user.role === "learner" && room?.may_upload && html`<a class="button" href="#/books">Your own books</a>`}
  </div>`;
  return html`<${Page} title="Your shelf" actions=${actions}>
    <${OffersReceived} />
    <${Loaded} from=${shelf} placeholder=${PLACEHOLDER}>
      ${() =>
        books.length || shelf.title
          ? html`<${Shelf} books=${books} lessons=${lessons} sought=${shelf.title} />`
          : html`<${NoBooks} user=${user} />`}
    <//>
    ${shelf.more}
  <//>`;
}

function Shelf({ books, lessons, sought }) {
  if (!books.length) return html`<${Empty} icon="search" title="No title holds ${quoted(sought)}" />`;
  const unfinished = lessons
    .map((each) => ({ ...each, book_title: books.find(({ id }) => id === each.book_id)?.title }))
    .filter(({ book_title }) => book_title);
  const resume = ({ id, book_id }) => location.assign(`#/books/${book_id}?conversation=${id}&pane=tutor`);
  return html`
    ${!sought && books[0].place && books[0].answerable && html`<${LastRead} book=${books[0]} />`}
    ${!sought && html`<${Unfinished} conversations=${unfinished} onResume=${resume} />`}
    <ul class="shelf">${books.map((book) => html`<li key=${book.id}><${ShelvedBook} book=${book} /></li>`)}</ul>
  `;
}

function LastRead({ book }) {
  const { page, label } = book.place;
  return html`<section class="card last-read" aria-label="Last read">
    <${Cover} book=${book} />
    <div>
      <p class="eyebrow">Last read <${Time} of=${book.place.updated_at} /></p>
      <h2><bdi>${book.title}</bdi></h2>
      <p class="muted">
        <${Bar} share=${page / book.pages} />Page <bdi>${label ?? page}</bdi> · ${percent(page / book.pages)} through
      </p>
    </div>
    <a class="button primary" href="#/books/${book.id}">Continue reading</a>
  </section>`;
}

function ShelvedBook({ book }) {
  const face = html`<${Cover} book=${book} /><h2><bdi>${book.title}</bdi></h2>`;
  if (!book.answerable) {
    return html`<div class="shelved waiting">
      ${face}<p class="muted">Being prepared, ${percent(book.progress)}</p>
    </div>`;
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
      user.role !== "learner"
        ? html`<p>Add a PDF, an EPUB, a Word file or slides, and you can question it within moments.</p>
          <a class="button primary" href=${user.role === "admin" ? "#/admin/books" : "#/books"}>Add books</a>`
        : html`<p>Books appear here as soon as your teacher or your admin adds them.</p>`
    }
  <//>`;
}
