// After a deletion, a bar offers to undo it. It outlasts the page on which the thing was.

import { api } from "../lib/api.js";
import { useAction, useEvent } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { IconButton } from "../ui/icon.js";

const deletions = new EventTarget();

/** Deletes what is at `address`. `id` is its id in the bin, and `name` begins the sentence that says so. */
export async function moveToBin({ address, id, name, onUndo }) {
  await api.delete(address);
  deletions.dispatchEvent(new CustomEvent("deleted", { detail: { id, name, onUndo } }));
}

/** It stays until it is dismissed, so that nobody has to hurry. */
export function UndoBar() {
  const [deleted, setDeleted] = useState(null);
  useEvent(deletions, "deleted", ({ detail }) => setDeleted(detail));
  useEvent(window, "hashchange", () => location.hash === "#/bin" && setDeleted(null));
  return html`<div role="status">
    ${deleted && html`<${Offer} key=${deleted.id} ...${deleted} onClose=${() => setDeleted(null)} />`}
  </div>`;
}

function Offer({ id, name, onUndo, onClose }) {
  const { error, run } = useAction();
  async function undo() {
    await api.post(`/bin/${id}/restore`);
    onClose();
    onUndo?.();
  }
  return html`<div class="card undo">
    <p>${error ? error.message : html`${name} is in <a href="#/bin">the bin</a>.`}</p>
    <button onClick=${() => run(undo)}>Undo</button>
    <${IconButton} icon="x" label="Dismiss" onClick=${onClose} />
  </div>`;
}
