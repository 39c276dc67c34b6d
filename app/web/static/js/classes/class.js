// One class. Its teacher has four views of it, and a learner one.

import { BinDialog } from "../bin/losses.js";
import { api } from "../lib/api.js";
import { count, quoted } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { Field } from "../ui/forms.js";
import { IconButton } from "../ui/icon.js";
import { Loaded } from "../ui/notices.js";
import { Page } from "../ui/shell.js";
import { ClassBooks } from "./books.js";
import { Homework, ReadingPractice } from "./homework.js";
import { Members } from "./members.js";
import { Progress } from "./progress.js";
import { ReadingEditor } from "./reading-editor.js";
import { Readings } from "./readings.js";

const VIEWS = {
  readings: ["Readings", Readings],
  books: ["Books", ClassBooks],
  members: ["Members", Members],
  progress: ["Progress", Progress],
};

export function ClassPage({ path }) {
  const [, id, view, readingId] = path.split("/");
  const loaded = useLoad(() => api.get(`/classes/${id}`), [id]);
  if (!loaded.value) return html`<${Page} key="waiting" title="Class"><${Loaded} from=${loaded} /><//>`;
  const group = { ...loaded.value, address: `/classes/${id}`, reload: loaded.reload };
  if (group.teaches) return html`<${Taught} group=${group} view=${view} readingId=${readingId} />`;
  return html`<${Attended} group=${group} readingId=${readingId} />`;
}

function Attended({ group, readingId }) {
  const [dialog, open] = useDialog();
  const leave = () =>
    open(FormDialog, {
      title: `Leave ${quoted(group.name)}?`,
      submit: "Leave",
      danger: true,
      children: html`<p>You lose its readings, and any book that you have only through it. Your own work is kept.
        Its teachers will see that you left and when, even if you come back.</p>`,
      onSubmit: () => api.post(`${group.address}/leave`).then(() => location.assign("#/classes")),
    });
  return html`<${Page} title=${group.name} class="narrow" lead=${group.teachers.join(", ")}
    actions=${!readingId && html`<button onClick=${leave}>Leave the class</button>`}>
    <${readingId ? ReadingPractice : Homework} group=${group} readingId=${readingId} />
    ${dialog}
  <//>`;
}

function Taught({ group, view, readingId }) {
  const [dialog, open] = useDialog(group.reload);
  const current = Object.hasOwn(VIEWS, view) ? view : "readings";
  const rename = () =>
    open(FormDialog, {
      title: "Rename the class",
      submit: "Rename",
      children: html`<${Field} label="Name" name="name" maxlength="100" defaultValue=${group.name} />`,
      onSubmit: (named) => api.patch(group.address, named),
    });
  const remove = () =>
    open(BinDialog, {
      title: `Delete ${quoted(group.name)}?`,
      submit: "Delete class",
      children: html`<p>
        Its readings and progress go. Its books stay, and its learners keep their accounts and the exercises
        that they have answered.
      </p>`,
      address: group.address,
      id: group.id,
      name: quoted(group.name),
      onDeleted: () => location.assign("#/classes"),
      onUndo: () => location.assign(`#${group.address}`),
    });
  const actions = html`<span class="row-actions">
    <${IconButton} icon="pencil" label="Rename the class" onClick=${rename} />
    <${IconButton} icon="trash-2" label="Delete the class" onClick=${remove} />
  </span>`;
  return html`<${Page} title=${group.name} lead=${count(group.learners, "learner")} class="class"
    actions=${actions}>
    <nav class="views" aria-label="Class">
      ${Object.entries(VIEWS).map(
        ([name, [label]]) =>
          html`<a href="#${group.address}/${name}" aria-current=${
            name === current ? "page" : undefined
          }>${label}</a>`,
      )}
    </nav>
    <${readingId ? ReadingEditor : VIEWS[current][1]} group=${group} readingId=${readingId} />
    ${dialog}
  <//>`;
}
