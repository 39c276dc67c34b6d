// Before a deletion, a dialog says whose work goes with it.

import { api } from "../lib/api.js";
import { count, listed, quoted } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { Dialog } from "../ui/dialog.js";
import { Form } from "../ui/forms.js";
import { Loaded, Notice } from "../ui/notices.js";
import { moveToBin } from "./undo.js";

const WORK = { marks: "mark", notes: "note", conversations: "conversation", exams: "mock exam" };

/** Nothing can be confirmed until the losses are known. The other props are those of `moveToBin`. */
export function BinDialog({ title, submit, onDeleted, onClose, children, ...thing }) {
  const losses = useLoad(() => api.get(`${thing.address}/losses`), []);
  const confirm = () => moveToBin(thing).then(onClose).then(onDeleted);
  return html`<${Dialog} title=${title} onClose=${onClose}>
    <${Loaded} from=${losses}>
      ${(found) => html`<${Form} submit=${submit} danger onSubmit=${confirm} onCancel=${onClose}>
        ${children}
        <${Losses} ...${found} />
        <p class="muted">For 30 days, all of it can be brought back from the bin.</p>
      <//>`}
    <//>
  <//>`;
}

function Losses({ people, classes, ...amounts }) {
  const work = Object.entries(WORK).flatMap(([kind, name]) =>
    amounts[kind] ? count(amounts[kind], name) : [],
  );
  const whose = count(people, "other person", "other people");
  const others = classes.filter(({ yours }) => !yours);
  return html`
    ${
      people
        ? html`<${Notice} tone="warning">
          <p>The work of ${whose} goes with it: ${listed(work) || "that they have read it"}.</p>
        <//>`
        : html`<p>Nobody else has done any work in it.</p>`
    }
    ${others.map(
      ({ name, teachers, readings }) => html`<${Notice} tone="warning">
        <p>
          The class ${quoted(name)} would lose ${count(readings, "reading")}.
          ${teachers.length > 0 && html` It is taught by <bdi>${listed(teachers)}</bdi>.`}
        </p>
      <//>`,
    )}
  `;
}
