import { BinDialog } from "../bin/losses.js";
import { api } from "../lib/api.js";
import { listed, quoted } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { Dialog, FormDialog } from "../ui/dialog.js";
import { Check, Choice, Field, Form } from "../ui/forms.js";
import { Loaded, Notice } from "../ui/notices.js";

const AUDIENCES = { everyone: "Every learner", chosen: "Chosen learners" };
const ADMIN_RESTRICTS =
  "A class that added it itself loses sight of it, and of its marks, until you add the book to that class.";

export function RenameDialog({ book, onClose }) {
  return html`<${FormDialog} title="Rename the book" submit="Rename" onClose=${onClose}
    onSubmit=${(fields) => api.patch(`/books/${book.id}`, fields)}>
    <${Field} label="Title" name="title" defaultValue=${book.title} autocomplete="off" />
  <//>`;
}

export function RetryDialog({ book, onClose }) {
  return html`<${FormDialog} title="Retry ${quoted(book.title)}" submit="Retry" onClose=${onClose}
    onSubmit=${() => api.post(`/books/${book.id}/retry`)}>
    <p>The stages that failed will run again.</p>
  <//>`;
}

export function EncodingDialog({ book, onClose }) {
  return html`<${FormDialog} title="Read ${quoted(book.title)} again" submit="Read again" onClose=${onClose}
    onSubmit=${(fields) => api.post(`/books/${book.id}/retry`, fields)}>
    <p>If its accented letters are wrong, name the encoding that the file was saved in.</p>
    <${Field} label="Encoding, such as windows-1250" name="encoding" autocomplete="off" />
  <//>`;
}

export function DeleteDialog({ book, onChange, onClose }) {
  return html`<${BinDialog} title="Delete ${quoted(book.title)}?" submit="Delete book" onClose=${onClose}
    address="/books/${book.id}" id=${book.id} name=${quoted(book.title)} onUndo=${onChange}>
    <p>It leaves every shelf and class, with the readings, conversations, notes and practice on it.</p>
  <//>`;
}

/** An admin chooses among all learners. A teacher chooses by adding the book to a class. */
export function AccessDialog({ book, role, onClose }) {
  const address = `/books/${book.id}/access`;
  const loaded = useLoad(
    () =>
      Promise.all([
        api.get(address),
        role === "admin" ? api.get("/users") : null,
        api.get(`/books/${book.id}/losses`),
      ]),
    [],
  );
  return html`<${Dialog} title="Who reads ${quoted(book.title)}" onClose=${onClose}>
    <${Loaded} from=${loaded}>
      ${([access, users, { classes }]) => html`<${AccessForm} access=${access}
        others=${classes.filter(({ yours }) => !yours).map(({ name }) => quoted(name))}
        learners=${users?.filter(({ role }) => role !== "admin")}
        onSave=${(changed) => api.put(address, changed).then(onClose)} onCancel=${onClose} />`}
    <//>
  <//>`;
}

function AccessForm({ access, others, learners, onSave, onCancel }) {
  const [restricted, setRestricted] = useState(access.restricted);
  const save = (_, form) =>
    onSave({ restricted, user_ids: learners ? new FormData(form).getAll("learner") : access.user_ids });
  const audiences = learners ? AUDIENCES : { ...AUDIENCES, chosen: "My classes" };
  return html`<${Form} submit="Save" onSubmit=${save} onCancel=${onCancel}>
    <${Choice} label="Readers" options=${audiences} value=${restricted ? "chosen" : "everyone"}
      onChange=${(audience) => setRestricted(audience === "chosen")} />
    <div class="checklist" role="group" aria-label="Learners" hidden=${!(restricted && learners)}>
      ${learners?.map(
        ({ id, name }) => html`<${Check} key=${id} name="learner" value=${id} label=${name}
          defaultChecked=${access.user_ids.includes(id)} />`,
      )}
      ${!learners?.length && html`<p class="muted">There are no learners yet.</p>`}
    </div>
    ${
      restricted &&
      !access.restricted &&
      others.length > 0 &&
      html`<${Notice} tone="warning"><p>
        It has readings in ${listed(others)}.${" "}
        ${learners ? ADMIN_RESTRICTS : "They keep it, unless an admin takes it out."}
      </p><//>`
    }
    <small>Admins can read every book. So can a class to which you add this one.</small>
  <//>`;
}
