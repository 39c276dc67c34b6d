import { useAction } from "../lib/hooks.js";
import { html, useId, useState } from "../lib/view.js";
import { Icon } from "./icon.js";
import { Failure, Working } from "./notices.js";

/** `onSubmit` gets the fields' values by name, and the form. What it throws is shown, and so is
 * `working` while it takes. */
export function Form({ submit, working, danger, onSubmit, onCancel, class: extra = "", children }) {
  const { busy, error, run } = useAction();
  function send(event) {
    event.preventDefault();
    const form = event.currentTarget;
    run(() => onSubmit(Object.fromEntries(new FormData(form)), form));
  }
  return html`<form class="form ${extra}" onSubmit=${send}>
    ${children}
    <${Failure} error=${error} />
    ${working && html`<${Working} when=${busy}>${working}<//>`}
    <div class="form-actions">
      ${onCancel && html`<button type="button" onClick=${onCancel}>Cancel</button>`}
      <button class=${danger ? "danger" : "primary"} aria-disabled=${busy}>
        ${busy && !working && html`<span class="spinner" />`}${submit}
      </button>
    </div>
  </form>`;
}

/** With `lines`, it takes a text of several. */
export function Field({ label, hint, lines, ...attributes }) {
  const id = useId();
  return html`<div class="field">
    <label for=${id}>${label}</label>
    <${lines ? "textarea" : "input"} id=${id} rows=${lines} required dir="auto"
      aria-describedby=${hint && `${id}-hint`} ...${attributes} />
    ${hint && html`<small id="${id}-hint">${hint}</small>`}
  </div>`;
}

export function Check({ label, hint, ...attributes }) {
  const id = useId();
  return html`<div>
    <label class="check">
      <input type="checkbox" aria-describedby=${hint && id} ...${attributes} /><bdi>${label}</bdi>
    </label>
    ${hint && html`<small id=${id}>${hint}</small>`}
  </div>`;
}

export function NewPassword({ label, name }) {
  return html`<${Field} label=${label} name=${name} type="password" autocomplete="new-password" minlength="8"
    hint="At least 8 characters. A few unrelated words are strong and easy to remember." />`;
}

/** `options` maps each value to its label. A list of pairs keeps its order, which numbers as keys do not. */
export function Select({ label, options, value, onChange }) {
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  const id = useId();
  return html`<div class="select">
    <label for=${id}>${label}</label>
    <select id=${id} value=${value} onChange=${(event) => onChange(event.target.value)}>
      ${pairs.map(([value, text]) => html`<option key=${value} value=${value}>${text}</option>`)}
    </select>
  </div>`;
}

/** Radio buttons, drawn as one control. */
export function Choice({ label, options, value, onChange }) {
  const name = useId();
  return html`<div class="choice" role="radiogroup" aria-label=${label}>
    ${Object.entries(options).map(
      ([option, text]) => html`<label>
        <input type="radio" name=${name} checked=${option === value} onChange=${() => onChange(option)} />${text}
      </label>`,
    )}
  </div>`;
}

/** A link or a token that is shown once, to be copied. */
export function Secret({ label, value }) {
  const id = useId();
  const [outcome, setOutcome] = useState("");
  async function copy() {
    document.getElementById(id).select();
    try {
      await navigator.clipboard.writeText(value);
      setOutcome("Copied.");
    } catch {
      // A page that is served without TLS has no clipboard but the old one.
      setOutcome(document.execCommand("copy") ? "Copied." : "It is selected. Copy it with the keyboard.");
    }
  }
  return html`<div class="field">
    <label for=${id}>${label}</label>
    <div class="secret">
      <input id=${id} readonly value=${value} onFocus=${(event) => event.target.select()} />
      <button type="button" onClick=${copy}><${Icon} name="copy" />Copy</button>
    </div>
    <small role="status">${outcome}</small>
  </div>`;
}
