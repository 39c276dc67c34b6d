// An admin's view of the library, and anyone else's of the books that they have uploaded.

import { api } from "../lib/api.js";
import { useBooks } from "../lib/books.js";
import { bytes } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { useDialog } from "../ui/dialog.js";
import { Loaded } from "../ui/notices.js";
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
  const [dialog, open] = useDialog(books.reload);
  const row = (book) => html`<${BookRow} key=${book.id} book=${book} role=${user.role} open=${open}
    onChange=${books.reload} />`;
  const used =
    room &&
    `Only you and the admins can open them. They take ${bytes(room.used_bytes)} of your ${bytes(room.quota_bytes)}.`;
  const title = user.role === "admin" ? "Books" : "Your own books";
  return html`<${Page} title=${title} lead=${LEADS[user.role] ?? used} actions=${books.finder}>
    <${Uploads} roomy=${books.value?.length === 0 && !books.title} onAdded=${books.reload} />
    <${Loaded} from=${books}>
      ${(all) => all.length > 0 && html`<ul class="book-rows">${all.map(row)}</ul>`}
    <//>
    ${books.more}
    ${dialog}
  <//>`;
}
