// Where a class's link leads. Whoever follows it is told what teachers see before they join.

import { api, signUp } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { BrokenLink, Doorway, SignInPage } from "../pages/entry.js";
import { Field, Form, NewPassword } from "../ui/forms.js";
import { Loading } from "../ui/notices.js";

export function EnrolPage({ code, user, onSignIn }) {
  const { value: group, error } = useLoad(() => api.post("/classes/preview", { code }), [code]);
  const [hasAccount, setHasAccount] = useState(false);
  async function join(fields) {
    if (!user) onSignIn(await signUp({ code, ...fields }));
    const { id } = await api.post("/classes/join", { code });
    location.replace(`#/classes/${id}`);
  }
  if (error) return html`<${BrokenLink} error=${error} />`;
  if (!group) return html`<main><${Loading} /></main>`;
  if (!user && (hasAccount || !group.may_sign_up)) return html`<${SignInPage} onSignIn=${onSignIn} />`;
  return html`<${Doorway} title="Join ${group.name}">
    <p>Taught by <bdi>${group.teachers.join(", ")}</bdi>.</p>
    <p class="muted">${group.teachers_see}</p>
    <${Form} submit="Join the class" onSubmit=${join}>
      ${
        user
          ? html`<p>You are signed in as <strong><bdi>${user.name}</bdi></strong>.</p>`
          : html`
            <${Field} label="Your name" name="name" maxlength="100" autocomplete="username"
              hint="You will sign in with it." />
            <${NewPassword} label="Choose a password" name="password" />
          `
      }
    <//>
    ${
      !user &&
      html`<footer><button type="button" class="link"
      onClick=${() => setHasAccount(true)}>I have an account</button></footer>`
    }
  <//>`;
}
