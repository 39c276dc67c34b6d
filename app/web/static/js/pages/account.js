import { SharedAnswers } from "../feedback/sharing.js";
import { api, restoreSession, signOut, url } from "../lib/api.js";
import { quoted } from "../lib/format.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { usePreference } from "../lib/preferences.js";
import { THEMES, applyTheme } from "../lib/theme.js";
import { forgetUnfinished } from "../lib/unfinished.js";
import { html, useState } from "../lib/view.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { useDownload } from "../ui/download.js";
import { Time } from "../ui/figures.js";
import { Choice, Field, Form, NewPassword, Secret } from "../ui/forms.js";
import { Icon } from "../ui/icon.js";
import { Failure, Loaded, Notice } from "../ui/notices.js";
import { Card, Page } from "../ui/shell.js";

export function AccountPage({ user, onUser }) {
  const leaving = useAction();
  const shared = useLoad(() => api.get("/me/feedback"), []);
  async function leave() {
    onUser(await signOut());
    location.replace("#/");
  }
  const actions = html`<button onClick=${() => leaving.run(leave)}><${Icon} name="log-out" />Sign out</button>`;
  return html`<${Page} title="Account" class="narrow" lead="Signed in as ${quoted(user.name)}."
    actions=${actions}>
    <${Failure} error=${leaving.error} />
    <${Appearance} />
    <${Password} user=${user} onUser=${onUser} />
    <${Provider} user=${user} />
    <${Tokens} />
    <${SharedAnswers} from=${shared} />
    <${Data} onChange=${shared.reload} />
  <//>`;
}

function Appearance() {
  const [theme, setTheme] = usePreference("theme", "system");
  function choose(chosen) {
    setTheme(chosen);
    applyTheme(chosen);
  }
  const choice = html`<${Choice} label="Theme" options=${THEMES} value=${theme} onChange=${choose} />`;
  return html`<${Card} title="Appearance" actions=${choice} />`;
}

function Password({ user, onUser }) {
  const [saved, setSaved] = useState(false);
  async function save(passwords, form) {
    setSaved(false);
    await api.put("/me/password", { current: "", ...passwords });
    onUser(await restoreSession());
    form.reset();
    setSaved(true);
  }
  return html`<${Card} title="Password">
    <${Form} submit=${user.has_password ? "Change password" : "Set password"} onSubmit=${save}>
      <input hidden autocomplete="username" defaultValue=${user.name} />
      ${
        user.has_password &&
        html`<${Field} label="Current password" name="current" type="password" autocomplete="current-password" />`
      }
      <${NewPassword} label="New password" name="new" />
      ${saved && html`<${Notice} tone="success" role="status"><p>Your password is saved.</p><//>`}
    <//>
  <//>`;
}

function Provider({ user }) {
  const provider = useLoad(() => api.get("/sign-in"), []).value?.provider;
  if (!provider || user.signs_in_elsewhere) return null;
  const link = html`<a class="button" href=${url("/oidc/login", { to: "account", link: true })}>Link them</a>`;
  return html`<${Card} title="Signing in" lead="You can reach this account with ${provider} too."
    actions=${link} />`;
}

function Tokens() {
  const tokens = useLoad(() => api.get("/me/tokens"), []);
  const [made, setMade] = useState(null);
  const [dialog, open] = useDialog(tokens.reload);
  const create = () =>
    open(FormDialog, {
      title: "New API token",
      submit: "Create token",
      children: html`<${Field} label="What is it for?" name="name" maxlength="100" autocomplete="off" />`,
      onSubmit: (named) => api.post("/me/tokens", named).then(setMade),
    });
  const revoke = ({ id, name }) =>
    open(FormDialog, {
      title: `Revoke ${quoted(name)}?`,
      submit: "Revoke token",
      danger: true,
      children: html`<p>Programs that use this token will be refused from now on.</p>`,
      onSubmit: () => api.delete(`/me/tokens/${id}`).then(() => made?.id === id && setMade(null)),
    });
  const row = (token) => html`<li key=${token.id}>
    <div><bdi>${token.name || "Unnamed"}</bdi><small>Made <${Time} of=${token.created_at} /></small></div>
    <button aria-label="Revoke ${token.name}" onClick=${() => revoke(token)}>Revoke</button>
  </li>`;
  return html`<${Card} title="API tokens"
    lead=${html`A token lets a program act as you. See the <a href="docs">API reference</a>.`}
    actions=${html`<button onClick=${create}><${Icon} name="plus" />New token</button>`}>
    ${made && html`<${Secret} key=${made.id} label="Your new token, shown only this once" value=${made.token} />`}
    <${Loaded} from=${tokens}>${(all) => all.length > 0 && html`<ul class="rows">${all.map(row)}</ul>`}<//>
    ${dialog}
  <//>`;
}

function Data({ onChange }) {
  const [erased, setErased] = useState(false);
  const download = useDownload();
  const [dialog, open] = useDialog(onChange);
  const erase = () =>
    open(FormDialog, {
      title: "Erase your data?",
      submit: "Erase everything",
      danger: true,
      children: html`<p>Your conversations, practice, notes and reading places go for good, from the bin too, and with them
        the progress that your teachers see. Your account stays.</p>`,
      onSubmit: () =>
        api
          .delete("/me/data")
          .then(forgetUnfinished)
          .then(() => setErased(true)),
    });
  return html`<${Card} title="Your data"
    lead="Only you can read your conversations and notes, apart from any answer that you share. Each class says what its teachers see. Admins see when you asked and how the answer went, and, with no name beside them, the questions that a book could not answer.">
    <div class="buttons">
      ${download.button("Export", url("/me/export"), "bookwarm-export.json")}
      <button onClick=${erase}><${Icon} name="trash-2" />Erase</button>
    </div>
    <${Failure} error=${download.error} />
    ${erased && html`<${Notice} tone="success" role="status"><p>Your data is erased.</p><//>`}
    ${dialog}
  <//>`;
}
