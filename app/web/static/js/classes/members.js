import { api, sendFile } from "../lib/api.js";
import { count, quoted } from "../lib/format.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { inFull } from "../lib/router.js";
import { html, useState } from "../lib/view.js";
import { Dialog, FormDialog, useDialog } from "../ui/dialog.js";
import { Field, Form, Secret, Select } from "../ui/forms.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Failure, Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";

const ENCODINGS = {
  "": "Find it out",
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1254": "Turkish",
  "windows-1257": "Baltic",
};

export function Members({ group }) {
  const members = useLoad(() => api.get(`${group.address}/members`), []);
  const [dialog, open] = useDialog(() => [members, group].forEach((each) => each.reload()));
  const { error, run } = useAction();
  const addTeacher = () =>
    open(FormDialog, {
      title: "Add a teacher",
      submit: "Add teacher",
      children: html`<${Field} label="Their name in Bookwarm" name="name" autocomplete="off" />`,
      onSubmit: (named) => api.post(`${group.address}/teachers`, named),
    });
  const remove = ({ id, name }) =>
    open(FormDialog, {
      title: `Take ${quoted(name)} out of the class?`,
      submit: "Take out",
      danger: true,
      children: html`<p>Their account and their practice stay.</p>`,
      onSubmit: () => api.delete(`${group.address}/members/${id}`),
    });
  async function invite({ id, name }) {
    const { link } = await api.post(`${group.address}/members/${id}/invitation`);
    open(LinksDialog, { enrolled: [{ id, name, link }] });
  }
  const row = (member) => html`<li key=${member.id}>
    <span class="initial" aria-hidden="true">${[...member.name][0]}</span>
    <div>
      <strong><bdi>${member.name}</bdi></strong>
      <small>
        ${member.teaches ? "Teacher" : "Learner"}${member.may_be_invited && " · has not signed in yet"}
      </small>
    </div>
    <span class="row-actions">
      ${
        member.may_be_invited &&
        html`<${IconButton} icon="key-round" label="New invitation: ${member.name}" title="New invitation"
          onClick=${() => run(() => invite(member))} />`
      }
      <${IconButton} icon="x" label="Take out: ${member.name}" title="Take out" onClick=${() => remove(member)} />
    </span>
  </li>`;
  const actions = html`<div class="buttons">
    <button onClick=${() => open(RosterDialog, { group })}><${Icon} name="upload" />Import a roster</button>
    <button onClick=${addTeacher}><${Icon} name="plus" />Add a teacher</button>
  </div>`;
  return html`
    <${JoinLink} group=${group} />
    <${Card} title="Members" actions=${actions}>
      <${Failure} error=${error} />
      <${Loaded} from=${members}>${(all) => html`<ul class="rows">${all.map(row)}</ul>`}<//>
    <//>
    ${dialog}
  `;
}

function JoinLink({ group: { address, join_link, reload } }) {
  const { error, run } = useAction();
  const change = (send) => () => run(() => send(`${address}/link`).then(reload));
  const actions = html`<div class="buttons">
    <button onClick=${change(api.post)}>${join_link ? "Replace the link" : "Open a link"}</button>
    ${join_link && html`<button onClick=${change(api.delete)}>Close the link</button>`}
  </div>`;
  return html`<${Card} title="Joining" actions=${actions}
    lead=${
      join_link
        ? "Anyone who has this link can join. Close it once the class is in."
        : "Nobody can join by link."
    }>
    ${join_link && html`<${Secret} key=${join_link} label="Link to join" value=${inFull(join_link)} />`}
    <${Failure} error=${error} />
  <//>`;
}

function RosterDialog({ group, onClose }) {
  const [enrolled, setEnrolled] = useState(null);
  const [encoding, setEncoding] = useState("");
  if (enrolled) return html`<${LinksDialog} enrolled=${enrolled} onClose=${onClose} />`;
  return html`<${Dialog} title="Import a roster" onClose=${onClose}>
    <${Form} submit="Import" onCancel=${onClose}
      onSubmit=${({ file }) => sendFile(`${group.address}/roster`, { file, encoding }).then(({ body }) => setEnrolled(body))}>
      <${Field} label="CSV file" name="file" type="file" accept=".csv,.tsv,.txt"
        hint="One learner in each row, under the heading Name, or First name and Last name. An Email column tells namesakes apart." />
      <${Select} label="Encoding" options=${ENCODINGS} value=${encoding} onChange=${setEncoding} />
    <//>
  <//>`;
}

function LinksDialog({ enrolled, onClose }) {
  const invited = enrolled.filter(({ link }) => link);
  const known = enrolled.filter(({ link }) => !link).map(({ name }) => name);
  const list = invited.map(({ name, link }) => `${name}: ${inFull(link)}\n`).join("");
  const title = invited.length ? "Give each learner their link" : "They are in the class";
  return html`<${Dialog} wide title=${title} onClose=${onClose}>
    ${
      invited.length > 0 &&
      html`<p>Each link works once, for a week, and is shown only now. There the learner chooses a password.</p>`
    }
    ${invited.map(({ id, name, link }) => html`<${Secret} key=${id} label=${name} value=${inFull(link)} />`)}
    ${
      known.length > 0 &&
      html`<p>${count(known.length, "learner has", "learners have")} an account already:${" "}
        <bdi>${known.join(", ")}</bdi>. Take out any who is only a namesake.</p>`
    }
    <div class="form-actions">
      ${
        invited.length > 1 &&
        html`<a class="button" download="invitations.txt"
          href="data:text/plain;charset=utf-8,${encodeURIComponent(list)}">
          <${Icon} name="download" />Save the list
        </a>`
      }
      <button class="primary" onClick=${onClose}>Done</button>
    </div>
  <//>`;
}
