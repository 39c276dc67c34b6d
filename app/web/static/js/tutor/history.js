import { stepOf } from "../lessons/lessons.js";
import { api } from "../lib/api.js";
import { count, quoted, quotedSearch } from "../lib/format.js";
import { useLoad, useSettled } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { Time } from "../ui/figures.js";
import { IconButton } from "../ui/icon.js";
import { Empty, Loaded } from "../ui/notices.js";

const TYPING_MS = 250;

export function History({ book, conversation, onOpen }) {
  const [typed, setTyped] = useState("");
  const q = useSettled(typed.trim(), TYPING_MS);
  const past = useLoad(() => api.get("/conversations", { book_id: book.id, q }), [conversation.id, q]);
  const [dialog, open] = useDialog(past.reload);
  const erase = ({ id, title }) =>
    open(FormDialog, {
      title: "Erase this conversation?",
      submit: "Erase",
      danger: true,
      children: html`<p>${quoted(title)} and all that followed will be gone for good.</p>`,
      async onSubmit() {
        await api.delete(`/conversations/${id}`);
        if (id === conversation.id) conversation.open(null);
      },
    });
  const row = (item) => html`<li key=${item.id}>
    <button class="past" aria-current=${item.id === conversation.id} onClick=${() => onOpen(item.id)}>
      <span dir="auto">${item.title}</span>
      <small>${item.lesson && `${stepOf(item.lesson)} · `}<${Time} of=${item.last_asked_at} /></small>
    </button>
    <${IconButton} icon="trash-2" label="Erase: ${item.title}" title="Erase" onClick=${() => erase(item)} />
  </li>`;
  const none = q
    ? html`<${Empty} icon="search" title="No conversation holds ${quotedSearch(q)}" />`
    : html`<${Empty} icon="history" title="No conversations yet">
        <p>What you ask about this book is kept here for you.</p>
      <//>`;
  return html`<div class="panel">
    <input type="search" class="search" aria-label="Search your conversations" dir="auto" maxlength="300"
      placeholder="Search for words or a “phrase”" hidden=${!typed && !q && past.value?.length === 0}
      value=${typed} onInput=${(event) => setTyped(event.target.value)} />
    <p class="unseen" role="status">${q && past.value && `${count(past.value.length, "conversation")} found`}</p>
    <${Loaded} from=${past}>
      ${(items) => (items.length ? html`<ul class="rows history">${items.map(row)}</ul>` : none)}
    <//>
    ${dialog}
  </div>`;
}
