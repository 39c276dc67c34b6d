import { moveToBin } from "../bin/undo.js";
import { api } from "../lib/api.js";
import { useAction } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { Selected } from "../tutor/quoted.js";
import { Quotes } from "../tutor/quotes.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { Field } from "../ui/forms.js";
import { IconButton } from "../ui/icon.js";
import { Empty, Failure, Loaded } from "../ui/notices.js";

/** `onSave` gets the text. */
export function NoteDialog({ selection, text, onSave, onClose }) {
  return html`<${FormDialog} title="Highlight" submit="Save" onSubmit=${({ text }) => onSave(text)}
    onClose=${onClose}>
    <div class="selected"><${Selected} selection=${selection} /></div>
    <${Field} label="Your note, if you want one" name="text" lines=${3} maxlength="4000" required=${false}
      defaultValue=${text} />
  <//>`;
}

export function Notes({ notes, onCite }) {
  const [dialog, open] = useDialog(notes.reload);
  const { error, run } = useAction();
  const remove = (id) =>
    moveToBin({ address: `/notes/${id}`, id, name: "The note", onUndo: notes.reload }).then(notes.reload);
  const row = ({ id, citations, text }, place) => html`<li key=${id}>
    <div>
      <${Quotes} citations=${citations} onCite=${onCite} />
      ${text && html`<p class="typed" dir="auto">${text}</p>`}
    </div>
    <span class="row-actions">
      <${IconButton} icon="pencil" label="Edit note ${place + 1}" title="Edit"
        onClick=${() => open(NoteDialog, { selection: { text: citations[0].quote, page: citations[0].page }, text, onSave: (text) => api.patch(`/notes/${id}`, { text }) })} />
      <${IconButton} icon="trash-2" label="Delete note ${place + 1}" title="Delete"
        onClick=${() => run(() => remove(id))} />
    </span>
  </li>`;
  const none = html`<${Empty} icon="pencil" title="No highlights yet">
    <p>Select words in the book, and choose Highlight. Only you see them.</p>
  <//>`;
  return html`
    <${Failure} error=${error} />
    <${Loaded} from=${notes}>${(all) =>
      all.length ? html`<ul class="rows notes">${all.map(row)}</ul>` : none}<//>
    ${dialog}
  `;
}
