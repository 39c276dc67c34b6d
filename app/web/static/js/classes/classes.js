import { api } from "../lib/api.js";
import { count } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { Field } from "../ui/forms.js";
import { Icon } from "../ui/icon.js";
import { Empty, Loaded } from "../ui/notices.js";
import { Page } from "../ui/shell.js";
import { OffersReceived } from "./offers.js";

export function ClassesPage({ user }) {
  const classes = useLoad(() => api.get("/classes"), []);
  const [dialog, open] = useDialog();
  const mayTeach = user.role !== "learner";
  const create = () =>
    open(FormDialog, {
      title: "New class",
      submit: "Create class",
      children: html`<${Field} label="Name" name="name" maxlength="100" autocomplete="off" />`,
      onSubmit: (named) =>
        api.post("/classes", named).then(({ id }) => location.assign(`#/classes/${id}/books`)),
    });
  const row = ({ id, name, teachers, learners }) => html`<li key=${id}>
    <span class="initial" aria-hidden="true">${[...name][0]}</span>
    <div>
      <a href="#/classes/${id}"><strong><bdi>${name}</bdi></strong></a>
      <small><bdi>${teachers.join(", ")}</bdi>${teachers.length > 0 && " · "}${count(learners, "learner")}</small>
    </div>
  </li>`;
  const none = html`<${Empty} icon="users" title="No classes yet">
    <p>${
      mayTeach
        ? "A class has books, readings with practice, and a link to join by."
        : "Open the link that your teacher gives you, and the class appears here."
    }</p>
  <//>`;
  return html`<${Page} title="Classes" class="narrow"
    actions=${
      mayTeach && html`<button class="primary" onClick=${create}><${Icon} name="plus" />New class</button>`
    }>
    <${OffersReceived} />
    <${Loaded} from=${classes}>${(all) =>
      all.length ? html`<ul class="card rows people">${all.map(row)}</ul>` : none}<//>
    ${dialog}
  <//>`;
}
