import { api } from "../lib/api.js";
import { quoted } from "../lib/format.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { inFull } from "../lib/router.js";
import { html } from "../lib/view.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { Time } from "../ui/figures.js";
import { Field, Secret } from "../ui/forms.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Failure, Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";
import { OffersMade } from "./offers.js";
import { LinksDialog, RosterDialog } from "./roster.js";

export function Members({ group }) {
  const members = useLoad(() => api.get(`${group.address}/members`), []);
  const offers = useLoad(() => api.get(`${group.address}/offers`), []);
  const [dialog, open] = useDialog(() => [members, offers, group].forEach((each) => each.reload()));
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
        ${member.left_at && html` · left <${Time} of=${member.left_at} /> and came back <${Time} of=${member.joined_at} />`}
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
    <${OffersMade} group=${group} offers=${offers} />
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
