import { html } from "../lib/view.js";
import { Icon } from "../ui/icon.js";

/** Shown during a glance. */
export function WayBack({ book, place: { page, wayBack, readFrom, readFromHere } }) {
  if (!wayBack) return null;
  function stay({ currentTarget }) {
    currentTarget.closest(".book-pane").querySelector(".pages").focus();
    readFromHere();
  }
  const where =
    wayBack.page === page ? "where you were" : html`page <bdi>${book.labels[wayBack.page - 1]}</bdi>`;
  return html`<div class="way-back" role="group" aria-label="Your place">
    <button onClick=${() => readFrom({ ...wayBack, takesFocus: true })}>
      <${Icon} name="arrow-left" /><span>Back to ${where}</span>
    </button>
    <button class="link" onClick=${stay}>Read from here</button>
  </div>`;
}
