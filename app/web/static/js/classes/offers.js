// Offers of a place in a class, as the learner who got one sees them, and the teacher who made them.

import { api } from "../lib/api.js";
import { quoted } from "../lib/format.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { Time } from "../ui/figures.js";
import { IconButton } from "../ui/icon.js";
import { Failure } from "../ui/notices.js";
import { Card } from "../ui/shell.js";

const STATES = { open: "Asked", declined: "Declined", left: "Left" };

export function OffersReceived() {
  const offers = useLoad(() => api.get("/classes/offers"), []);
  return (offers.value ?? []).map(
    (offer) => html`<${Offer} key=${offer.id} offer=${offer} onDeclined=${offers.reload} />`,
  );
}

function Offer({ offer: { id, class_name, teachers, listed_name, hints_only, teachers_see }, onDeclined }) {
  const { error, run } = useAction();
  const answer = (word, then) => () => run(() => api.post(`/classes/offers/${id}/${word}`).then(then));
  return html`<${Card} title="You are asked to join ${quoted(class_name)}"
    lead=${html`Taught by <bdi>${teachers.join(", ")}</bdi>`}>
    <p>
      Its roster lists ${quoted(listed_name)}. If that is someone else, decline.
      ${hints_only && " On some of its books the tutor gives only hints."}
    </p>
    <p class="muted">${teachers_see}</p>
    <div class="buttons">
      <button class="primary"
        onClick=${answer("accept", (joined) => location.assign(`#/classes/${joined.id}`))}>Join the class</button>
      <button onClick=${answer("decline", onDeclined)}>Decline</button>
    </div>
    <${Failure} error=${error} />
  <//>`;
}

/** `offers` is a `useLoad` of them. */
export function OffersMade({ group, offers }) {
  const { error, run } = useAction();
  const change = (send, path) => () => run(() => send(`${group.address}/offers/${path}`).then(offers.reload));
  const row = ({ id, name, email, state, changed_at }) => html`<li key=${id}>
    <div>
      <strong><bdi>${name}</bdi></strong>
      <small>${email && html`<bdi>${email}</bdi> · `}${STATES[state]} <${Time} of=${changed_at} /></small>
    </div>
    ${
      state !== "open" &&
      html`<button aria-label="Ask again: ${name}" onClick=${change(api.post, `${id}/renew`)}>Ask again</button>`
    }
    <${IconButton} icon="x" label="Take off the list: ${name}" title="Take off the list"
      onClick=${change(api.delete, id)} />
  </li>`;
  if (!offers.value?.length) return html`<${Failure} error=${offers.error} onRetry=${offers.reload} />`;
  return html`<${Card} title="Not in the class"
    lead="Its books, readings and instructions reach them only once they accept.">
    <${Failure} error=${error} />
    <ul class="rows">${offers.value.map(row)}</ul>
  <//>`;
}
