import ICONS from "../../vendor/lucide/icons.js";
import { h, html } from "../lib/view.js";

// These step through something, so each of several quick presses counts.
const STEPPERS = /^(chevron|zoom)-/;

export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    ${ICONS[name].map(([tag, attributes]) => h(tag, attributes))}
  </svg>`;
}

export function IconButton({ icon, label, class: extra = "", ...attributes }) {
  return html`<button type="button" class="icon-button ${extra}" aria-label=${label} title=${label}
    data-repeats=${STEPPERS.test(icon) || undefined} ...${attributes}>
    <${Icon} name=${icon} />
  </button>`;
}
