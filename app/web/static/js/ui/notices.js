// What stands in a thing's place while it loads, when it has failed, and when there is none.

import { html } from "../lib/view.js";
import { Icon } from "./icon.js";

const TONE_ICONS = { info: "info", warning: "triangle-alert", error: "circle-alert", success: "check" };

export function Notice({ tone = "info", children, ...attributes }) {
  return html`<div class="notice ${tone}" ...${attributes}><${Icon} name=${TONE_ICONS[tone]} />${children}</div>`;
}

export function Failure({ error, onRetry }) {
  if (!error) return null;
  return html`<${Notice} tone="error" role="alert">
    <p>${error.message}</p>
    ${onRetry && html`<button type="button" class="link" onClick=${onRetry}>Try again</button>`}
  <//>`;
}

export function Loading({ label = "Loading" }) {
  return html`<p class="loading" role="status"><span class="spinner" />${label}…</p>`;
}

/** Says why a wait is long. It is always there, since a screen reader announces only what changes in it. */
export function Working({ when, children }) {
  return html`<p class="working" aria-live="polite">${when && html`<span class="spinner" />${children}`}</p>`;
}

export function Empty({ icon, title, children }) {
  return html`<div class="empty"><${Icon} name=${icon} /><h2>${title}</h2>${children}</div>`;
}

/** Shows the state of a `useLoad`. `children` is a function of its value. */
export function Loaded({ from: { value, error, reload }, placeholder = html`<${Loading} />`, children }) {
  return html`
    <${Failure} error=${error} onRetry=${reload} />
    ${value === undefined ? !error && placeholder : children(value)}
  `;
}
