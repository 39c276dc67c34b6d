// Small displays that the learner's and the admin's pages share.

import { moment, relative } from "../lib/format.js";
import { html } from "../lib/view.js";

export const PATHS = {
  whole_book: { name: "Whole book", meaning: "The tutor read all of the text." },
  refrag: {
    name: "REFRAG",
    meaning: "The tutor read the text in compressed form, and the best passages in full.",
  },
  retrieval: { name: "Retrieval", meaning: "The tutor read the passages that best match the question." },
};

export function PathName({ path }) {
  return html`<span class="path ${path}">${PATHS[path].name}</span>`;
}

export function Time({ of }) {
  return html`<time datetime=${of} title=${moment(of)}>${relative(of)}</time>`;
}

/** `of` maps each term to its value. */
export function Facts({ of }) {
  return html`<dl class="facts">
    ${Object.entries(of).map(([term, value]) => html`<div><dt>${term}</dt><dd>${value}</dd></div>`)}
  </dl>`;
}

/** A bar for the eye alone: its figure must stand beside it. */
export function Bar({ share, class: extra = "" }) {
  return html`<span class="bar ${extra}" aria-hidden="true">
    <span style=${{ width: `${100 * Math.min(share, 1)}%` }} />
  </span>`;
}

/** Scrolls sideways where it does not fit, by keyboard too. */
export function Table({ label, class: extra = "", children }) {
  return html`<div class="table ${extra}" role="group" aria-label=${label}
    tabindex="0"><table>${children}</table></div>`;
}

/** A list with a `row` for each item, or else the words `none`. */
export function Rows({ of, row, none }) {
  return of.length ? html`<ul class="rows">${of.map(row)}</ul>` : html`<p class="nothing">${none}</p>`;
}
