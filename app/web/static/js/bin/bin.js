import { api } from "../lib/api.js";
import { count, day, quoted, relative } from "../lib/format.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { IconButton } from "../ui/icon.js";
import { Empty, Failure, Loaded } from "../ui/notices.js";
import { Page } from "../ui/shell.js";

const KINDS = {
  book: "Book",
  class: "Class",
  class_book: "Book, with its readings,",
  reading: "Reading",
  set_exercise: "Exercise, with its marks,",
  exercise: "Exercise",
  note: "Note",
};
const FOR_GOOD =
  "All the work that went into the bin with it goes too, whoever did it. This cannot be undone.";

export function BinPage() {
  const loaded = useLoad(() => api.get("/bin"), []);
  const [dialog, open] = useDialog(loaded.reload);
  const { error, run } = useAction();
  const own = loaded.value?.filter(({ by_you }) => by_you) ?? [];
  const confirm = (title, submit, address, words) =>
    open(FormDialog, {
      title,
      submit,
      danger: true,
      children: html`<p>${words}</p>`,
      onSubmit: () => api.delete(address),
    });
  const empty = () =>
    confirm(
      `Delete ${count(own.length, "thing")} for good?`,
      "Empty the bin",
      "/bin",
      `${FOR_GOOD}${own.length < loaded.value.length ? " What others deleted stays." : ""}`,
    );
  const row = ({ id, kind, title, within, deleted_by, by_you, deleted_at, expires_at }) => html`<li key=${id}>
    <div>
      <strong><bdi>${title}</bdi></strong>
      <small>
        ${KINDS[kind]}${within && ` from ${quoted(within)}`} · deleted ${relative(deleted_at)}
        ${!by_you && deleted_by && html` by <bdi>${deleted_by}</bdi>`} · kept until ${day(expires_at)}
      </small>
    </div>
    <button aria-label="Restore: ${title}"
      onClick=${() => run(() => api.post(`/bin/${id}/restore`).then(loaded.reload))}>Restore</button>
    <${IconButton} icon="trash-2" label="Delete for good: ${title}" title="Delete for good"
      onClick=${() => confirm(`Delete ${quoted(title)} for good?`, "Delete for good", `/bin/${id}`, FOR_GOOD)} />
  </li>`;
  return html`<${Page} title="Bin" lead="What is deleted stays here for 30 days." class="narrow"
    actions=${own.length > 0 && html`<button onClick=${empty}>Empty the bin</button>`}>
    <${Failure} error=${error} />
    <${Loaded} from=${loaded}>
      ${(all) =>
        all.length
          ? html`<ul class="card rows">${all.map(row)}</ul>`
          : html`<${Empty} icon="trash-2" title="The bin is empty" />`}
    <//>
    ${dialog}
  <//>`;
}
