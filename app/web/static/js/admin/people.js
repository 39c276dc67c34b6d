import { api } from "../lib/api.js";
import { listed, moment, quoted } from "../lib/format.js";
import { useLoad, useReturn } from "../lib/hooks.js";
import { inFull } from "../lib/router.js";
import { html, useState } from "../lib/view.js";
import { Dialog, FormDialog, useDialog } from "../ui/dialog.js";
import { Time } from "../ui/figures.js";
import { Choice, Field, Form, Secret } from "../ui/forms.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Empty, Loaded } from "../ui/notices.js";
import { Page } from "../ui/shell.js";

const ROLES = { learner: "Learner", teacher: "Teacher", admin: "Admin" };

export function PeoplePage({ user: me }) {
  const users = useLoad(() => api.get("/users"), []);
  useReturn(users.reload);
  const [dialog, open] = useDialog(users.reload);
  const invite = html`<button class="primary" onClick=${() => open(InviteDialog)}>
    <${Icon} name="plus" />Invite
  </button>`;
  const row = (user) =>
    html`<${Person} key=${user.id} user=${user} isMe=${user.id === me.id} open=${open} />`;
  return html`<${Page} title="People" lead="Each joins by a link, and chooses their own password."
    class="narrow" actions=${invite}>
    <${Loaded} from=${users}>
      ${(all) => html`
        <ul class="card rows people">${all.map(row)}</ul>
        ${
          all.every(({ role }) => role === "admin") &&
          html`<${Empty} icon="users" title="No learners yet"><p>Invite one, and send them the link.</p><//>`
        }
      `}
    <//>
    ${dialog}
  <//>`;
}

function Person({ user, isMe, open }) {
  const action = (icon, verb, dialog) =>
    html`<${IconButton} icon=${icon} label="${verb}: ${user.name}" title=${verb}
      onClick=${() => open(dialog, { user })} />`;
  return html`<li>
    <span class="initial" aria-hidden="true">${[...user.name][0]}</span>
    <div>
      <strong><bdi>${user.name}</bdi></strong>
      <small>
        ${ROLES[user.role]}${isMe && " (you)"} · added <${Time} of=${user.created_at} />
        ${!(user.has_password || user.signs_in_elsewhere) && " · no password yet"}
      </small>
    </div>
    ${
      !isMe &&
      html`<span class="row-actions">
      ${action("pencil", "Change name or role", ChangeDialog)}
      ${action("key-round", user.has_password ? "Reset password" : "New invitation", InviteDialog)}
      ${action("log-out", "Sign out everywhere", SignOutDialog)}
      ${action("trash-2", "Remove", RemoveDialog)}
    </span>`
    }
  </li>`;
}

/** Invites a new person, or gives `user` a new link, which is also how a password is reset. */
function InviteDialog({ user, onClose }) {
  const [role, setRole] = useState("learner");
  const [invitation, setInvitation] = useState(null);
  const invite = ({ name }) =>
    user ? api.post(`/users/${user.id}/invitation`) : api.post("/invitations", { name, role });
  function inviteAnother() {
    setRole("learner");
    setInvitation(null);
  }
  if (invitation) {
    const { user: invited, link, expires_at } = invitation;
    return html`<${Dialog} key="link" title="Send this link to ${quoted(invited.name)}" onClose=${onClose}>
      <p>It works once, until ${moment(expires_at)}. Whoever opens it chooses the password.</p>
      <${Secret} label="Invitation link" value=${inFull(link)} />
      <div class="form-actions">
        ${!user && html`<button onClick=${inviteAnother}>Invite another</button>`}
        <button class="primary" onClick=${onClose}>Done</button>
      </div>
    <//>`;
  }
  const title = user ? `A new link for ${quoted(user.name)}` : "Invite someone";
  return html`<${Dialog} key="form" title=${title} onClose=${onClose}>
    <${Form} submit="Create link" onCancel=${onClose}
      onSubmit=${(fields) => invite(fields).then(setInvitation)}>
      ${
        user
          ? html`<p>With it they choose a new password. Their conversations and practice stay.</p>`
          : html`
            <${Field} label="Name" name="name" autocomplete="off" hint="They will sign in with it." />
            <${Choice} label="Role" options=${ROLES} value=${role} onChange=${setRole} />
          `
      }
    <//>
  <//>`;
}

function ChangeDialog({ user, onClose }) {
  const [role, setRole] = useState(user.role);
  // Only what was changed here, or a list that is out of date would undo another admin's change.
  async function save({ name }) {
    const changes = Object.entries({ name, role }).filter(([field, value]) => value !== user[field]);
    if (changes.length) await api.patch(`/users/${user.id}`, Object.fromEntries(changes));
  }
  return html`<${FormDialog} title="Change ${quoted(user.name)}" submit="Save" onClose=${onClose} onSubmit=${save}>
    <${Field} label="Name" name="name" maxlength="100" defaultValue=${user.name} autocomplete="off"
      hint="If they have a password, they sign in with this name." />
    <${Choice} label="Role" options=${ROLES} value=${role} onChange=${setRole} />
    <small>A teacher has classes and books. An admin runs the server, and sees every book and class.</small>
  <//>`;
}

function SignOutDialog({ user, onClose }) {
  return html`<${FormDialog} title="Sign ${quoted(user.name)} out everywhere?" submit="Sign out" danger
    onClose=${onClose} onSubmit=${() => api.delete(`/users/${user.id}/credentials`)}>
    <p>Their sessions end, and their API tokens stop working. A link to choose a password still works.</p>
  <//>`;
}

function RemoveDialog({ user, onClose }) {
  const address = `/users/${user.id}`;
  const losses = useLoad(() => api.get(`${address}/losses`), []);
  const about = (names, words) => names.length > 0 && html`<p>${words}: ${listed(names.map(quoted))}.</p>`;
  return html`<${Dialog} title="Remove ${quoted(user.name)}?" onClose=${onClose}>
    <${Loaded} from=${losses}>
      ${({ books_deleted, books_kept, classes_left }) => html`<${Form} submit="Remove" danger
        onSubmit=${() => api.delete(address).then(onClose)} onCancel=${onClose}>
        <p>Their account, conversations, notes, practice and marks go for good, and not to the bin.</p>
        ${about(books_deleted, "So do the books that only they have used")}
        ${about(books_kept, "These books stay, as the library’s, with the readers that they have")}
        ${about(classes_left, "These classes stay, with no teacher until you add one")}
      <//>`}
    <//>
  <//>`;
}
