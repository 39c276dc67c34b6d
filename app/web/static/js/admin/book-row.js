// One book as its keeper sees it: how far its ingest has come, what went wrong, and the path it will take.

import { api } from "../lib/api.js";
import { count, number, percent, sentence } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { Cover } from "../ui/cover.js";
import { Bar, PathName, Time } from "../ui/figures.js";
import { Field, Form } from "../ui/forms.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Loaded, Notice } from "../ui/notices.js";
import { useIsStarting } from "../ui/status.js";
import { AccessDialog, DeleteDialog, EncodingDialog, RenameDialog, RetryDialog } from "./book-dialogs.js";

const FORMATS = {
  pdf: "PDF",
  epub: "EPUB",
  markdown: "Markdown",
  text: "Text",
  docx: "Word",
  pptx: "Slides",
  html: "Web page",
  doc: "Word",
  ppt: "Slides",
  odt: "Document",
  odp: "Slides",
  rtf: "Document",
};
const STAGES = { text: "Text", tokens: "Tokens", lexical: "Keywords", dense: "Meaning", refrag: "REFRAG" };
const TYPED = ["markdown", "text", "html"];
const STATE_ICONS = { done: "check", failed: "x" };

export function BookRow({ book, owner, role, open, onChange }) {
  const action = (icon, verb, dialog) =>
    html`<${IconButton} icon=${icon} label="${verb} ${book.title}" title=${verb}
      onClick=${() => open(dialog, { book, role, onChange })} />`;
  const title = html`<bdi>${book.title}</bdi>`;
  return html`<li class="card book-row">
    <${Cover} book=${book} />
    <div class="book-about">
      <h2>${book.answerable ? html`<a href="#/books/${book.id}">${title}</a>` : title}</h2>
      <p class="muted">
        ${FORMATS[book.format]}${book.pages > 0 && ` · ${count(book.pages, "page")}`}
        ${" · added "}<${Time} of=${book.created_at} />
        ${book.restricted && html` · <${Icon} name="lock" /> restricted`}
      </p>
      ${role === "admin" && html`<p class="muted owner">${whose(book, owner)}</p>`}
      <ol class="stages" aria-label="Stages">${book.stages.map((stage) => html`<${Stage} ...${stage} />`)}</ol>
    </div>
    <div class="book-fit">${book.answerable && role === "admin" && html`<${Fit} book=${book} />`}</div>
    <div class="book-actions">
      ${action("pencil", "Rename", RenameDialog)}
      ${TYPED.includes(book.format) && action("letter-text", "Name the encoding of", EncodingDialog)}
      ${role !== "learner" && action("users", "Choose who reads", AccessDialog)}
      ${action("trash-2", "Delete", DeleteDialog)}
    </div>
    <div class="book-notices">
      ${book.error && html`<${Notice} tone="error"><p>${book.error}</p><//>`}
      ${book.warnings.map((warning) => html`<${Notice} tone="warning"><p>${warning}</p><//>`)}
      ${book.needs_password && html`<${Unlock} book=${book} onTried=${onChange} />`}
      ${
        !book.needs_password &&
        book.stages.some(({ state }) => state === "failed") &&
        html`<button onClick=${() => open(RetryDialog, { book })}><${Icon} name="refresh-cw" />Retry</button>`
      }
    </div>
  </li>`;
}

function whose({ owner_id }, owner) {
  if (!owner_id) return html`<${Icon} name="library" /> The library’s`;
  return html`<${Icon} name="user" /> ${owner ? html`Owned by <bdi>${owner.name}</bdi> (${owner.role})` : "Someone’s own"}`;
}

function Unlock({ book, onTried }) {
  return html`<${Form} class="unlock" submit="Unlock"
    onSubmit=${(fields) => api.post(`/books/${book.id}/retry`, fields).then(onTried)}>
    <${Field} label="The PDF’s password" name="password" type="password" autocomplete="off"
      hint="It is used once, and not kept." />
  <//>`;
}

function Stage({ name, state, progress }) {
  return html`<li class=${state} title=${state}>
    ${state === "running" && html`<span class="spinner" />`}
    ${state in STATE_ICONS && html`<${Icon} name=${STATE_ICONS[state]} />`}
    ${STAGES[name] ?? name}${state === "running" && ` ${percent(progress)}`}
    <span class="unseen"> ${state}</span>
  </li>`;
}

function Fit({ book }) {
  // The last stage may open the refrag path.
  const route = useLoad(() => api.get(`/books/${book.id}/route`), [book.status]);
  if (useIsStarting()) return null;
  return html`<${Loaded} from=${route} placeholder=${null}>
    ${({ path, reason, scope_tokens, ceiling_tokens }) => html`
      <p><${PathName} path=${path} /><small>${ofCeiling(scope_tokens / ceiling_tokens)}</small></p>
      <${Bar} class=${path} share=${scope_tokens / ceiling_tokens} />
      <details>
        <summary>${number(scope_tokens)} tokens; ceiling ${number(ceiling_tokens)}</summary>
        <p>${sentence(reason)}</p>
      </details>
    `}
  <//>`;
}

const ofCeiling = (share) =>
  share <= 1 ? `${percent(share)} of the ceiling` : `${share.toFixed(1)} × the ceiling`;
