// The ways in: a password, a token, the school's provider, or an invitation.

import { acceptInvitation, api, signIn, url } from "../lib/api.js";
import { count } from "../lib/format.js";
import { useAction, useLoad, useTitle } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { Check, Field, Form, NewPassword } from "../ui/forms.js";
import { Failure, Loading, Notice } from "../ui/notices.js";

const ENDED = "Your session has ended. Sign in to go back to where you were, and try again there.";

export function Doorway({ title, children }) {
  useTitle(title);
  return html`<main class="doorway">
    <p class="brand"><img src="static/icon.svg" alt="" />Bookwarm</p>
    <p class="motto">Ask a book, and see the page that answers.</p>
    <div class="card"><h1>${title}</h1>${children}</div>
  </main>`;
}

/** What the school's OpenID Connect provider is called, if there is one. */
const useProvider = () => useLoad(() => api.get("/sign-in"), []).value?.provider;

export function SignInPage({ hasEnded, onSignIn }) {
  const [byToken, setByToken] = useState(false);
  const provider = useProvider();
  return html`<${Doorway} title="Sign in">
    ${hasEnded && html`<${Notice} tone="warning" role="alert"><p>${ENDED}</p><//>`}
    ${
      provider &&
      html`<a class="button"
        href=${url("/oidc/login", { to: location.hash.slice(2) })}>Sign in with ${provider}</a>`
    }
    <${Form} key=${byToken} submit="Sign in" onSubmit=${(credentials) => signIn(credentials).then(onSignIn)}>
      ${
        byToken
          ? html`<${Field} label="API token" name="token" type="password" autocomplete="off" />`
          : html`
            <${Field} label="Name" name="name" autocomplete="username" autocapitalize="none" />
            <${Field} label="Password" name="password" type="password" autocomplete="current-password" />
          `
      }
    <//>
    <footer>
      <p>No password, or lost it? Ask your admin for a link.</p>
      <button type="button" class="link" onClick=${() => setByToken(!byToken)}>
        ${byToken ? "Use a password instead" : "Use a token instead"}
      </button>
    </footer>
  <//>`;
}

export function BrokenLink({ error }) {
  return html`<${Doorway} title="This link did not work">
    <${Failure} error=${error} />
    <footer><a href="#/">Sign in with a password</a></footer>
  <//>`;
}

function JoinByProvider({ code }) {
  const provider = useProvider();
  const { busy, error, run } = useAction();
  const leave = async () => location.assign((await api.post("/invitations/provider", { code })).url);
  if (!provider) return null;
  return html`<footer class="form">
    <p>Or do without a password.</p>
    <button type="button" aria-disabled=${busy} onClick=${() => run(leave)}>Use ${provider}</button>
    <${Failure} error=${error} />
  </footer>`;
}

export function JoinPage({ code, onSignIn }) {
  const { value: invited, error } = useLoad(() => api.post("/invitations/preview", { code }), [code]);
  async function join({ password, end_tokens }) {
    onSignIn(await acceptInvitation({ code, password, end_tokens: Boolean(end_tokens) }));
    location.replace("#/");
  }
  if (error) return html`<${BrokenLink} error=${error} />`;
  return html`<${Doorway} title="Welcome">
    ${
      invited
        ? html`<${Form} submit="Start reading" onSubmit=${join}>
          <${Field} label="Name" value=${invited.name} readonly autocomplete="username"
            hint="You will sign in with this name." />
          <${NewPassword} label="Choose a password" name="password" />
          ${
            invited.tokens > 0 &&
            html`<${Check} name="end_tokens" label="Also end my ${count(invited.tokens, "API token")}"
              hint="Do so if someone else may have used your account." />`
          }
        <//>
        <${JoinByProvider} code=${code} />`
        : html`<${Loading} />`
    }
  <//>`;
}
