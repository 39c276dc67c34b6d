// The frame around every page but the reader.

import { useFocus, useTitle } from "../lib/hooks.js";
import { html, useId } from "../lib/view.js";
import { Icon } from "./icon.js";
import { TutorStatus } from "./status.js";

const LINKS = { "": "Shelf", search: "Search", classes: "Classes" };
const ADMIN_LINKS = {
  "admin/books": "Books",
  "admin/people": "People",
  "admin/feedback": "Feedback",
  "admin/telemetry": "Telemetry",
  "admin/calibration": "Calibration",
};

export function Shell({ user, path, children }) {
  const links = { ...LINKS, ...{ admin: ADMIN_LINKS, teacher: { books: "Books" } }[user.role] };
  const isAt = (target) => `${path}/`.startsWith(`${target}/`);
  const link = (target) => ({ href: `#/${target}`, "aria-current": isAt(target) ? "page" : undefined });
  return html`
    <header class="masthead">
      <a class="brand" href="#/"><img src="static/icon.svg" alt="" />Bookwarm</a>
      <nav aria-label="Pages">
        ${Object.entries(links).map(([target, text]) => html`<a ...${link(target)}>${text}</a>`)}
      </nav>
      <a class="bin-link" ...${link("bin")} aria-label="Bin" title="Bin"><${Icon} name="trash-2" /></a>
      <a class="account-link" ...${link("account")}>
        <${Icon} name="user" /><span class="unseen">Account: </span><bdi>${user.name}</bdi>
      </a>
    </header>
    <${TutorStatus} isAdmin=${user.role === "admin"} />
    ${children}
  `;
}

/** Its heading takes the focus, so that a screen reader says where a link has led. */
export function Page({ title, lead, actions, class: extra = "", children }) {
  useTitle(title);
  return html`<main class="page ${extra}">
    <header class="page-head">
      <div>
        <h1 ref=${useFocus()} tabindex="-1">${title}</h1>
        ${lead && html`<p class="muted">${lead}</p>`}
      </div>
      ${actions}
    </header>
    ${children}
  </main>`;
}

export function Card({ title, lead, actions, class: extra = "", children }) {
  const id = useId();
  return html`<section class="card ${extra}" aria-labelledby=${id}>
    <header>
      <div>
        <h2 id=${id}>${title}</h2>
        ${lead && html`<p class="muted">${lead}</p>`}
      </div>
      ${actions}
    </header>
    ${children}
  </section>`;
}
