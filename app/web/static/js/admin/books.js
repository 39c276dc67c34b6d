// An admin's view of the library, and anyone else's of the books that they have uploaded.

import { api } from "../lib/api.js";
import { useBooks } from "../lib/books.js";
import { bytes, quoted } from "../lib/format.js";
import { useLoad, useReturn } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { useDialog } from "../ui/dialog.js";
import { Loaded, Notice } from "../ui/notices.js";
import { Page } from "../ui/shell.js";
import { BookRow } from "./book-row.js";
import { Uploads } from "./uploads.js";

const POLL_MS = 1000;
const LEADS = {
  admin: "Learners see a new book once you have chosen who reads it.",
  teacher: "A new book is yours alone until you add it to a class.",
};

const unfinished = (book) => book.status === "queued" || book.status === "processing";

export function BooksPage({ user }) {
  const books = useBooks({ mine: user.role !== "admin" }, (books) => books.some(unfinished) && POLL_MS);
  const room = useLoad(() => api.get("/me/uploads"), [books.value?.length]).value;
  const owners = useOwners(user, books.value);
  useReturn(books.reload);
  const [dialog, open] = useDialog(books.reload);
  const row = (book) => html`<${BookRow} key=${book.id} book=${book} role=${user.role} open=${open}
    owner=${owners.get(book.owner_id)} onChange=${books.reload} />`;
  const used =
    room?.may_upload &&
    `Only you and the admins can open them. They take ${bytes(room.used_bytes)} of your ${bytes(room.quota_bytes)}.`;
  const none = books.title && html`<p class="nothing">No title holds ${quoted(books.title)}.</p>`;
  const title = user.role === "admin" ? "Books" : "Your own books";
  return html`<${Page} title=${title} lead=${LEADS[user.role] ?? used} actions=${books.finder}>
    ${
      room?.may_upload === false
        ? html`<${Notice}><p>Only an admin or a teacher may add books here.</p><//>`
        : html`<${Uploads} roomy=${books.value?.length === 0 && !books.title} isNarrowed=${Boolean(books.title)}
          onShowAll=${books.showAll} onAdded=${books.reload} />`
    }
    <${Loaded} from=${books}>
      ${(all) => (all.length ? html`<ul class="book-rows">${all.map(row)}</ul>` : none)}
    <//>
    ${books.more}
    ${dialog}
  <//>`;
}

/** For an admin, who alone sees other people's books here: the users by id, loaded again for a new owner. */
function useOwners({ role }, books = []) {
  const ids = role === "admin" ? [...new Set(books.map((book) => book.owner_id).filter(Boolean))].sort() : [];
  const users = useLoad(async () => (ids.length ? api.get("/users") : []), ids);
  useReturn(users.reload);
  return new Map(users.value?.map((user) => [user.id, user]));
}
