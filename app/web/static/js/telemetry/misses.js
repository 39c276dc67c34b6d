// Where the tutor did less than it meant to: another path than planned, or no answer in the book.

import { api } from "../lib/api.js";
import { day, number, sentence } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { PathName, Time } from "../ui/figures.js";
import { Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";
import { bookOf } from "./names.js";

const LATEST_FALLBACKS = { fallback: true, limit: 20 };

export function Fallbacks({ filters, onOpen }) {
  const loaded = useLoad(() => api.get("/telemetry/requests", { ...filters, ...LATEST_FALLBACKS }), []);
  const row = (request) => html`<li key=${request.id}>
    <div>
      <p>
        <${PathName} path=${request.route.path} /> in place of <${PathName} path=${request.preferred_path} />
      </p>
      <small>${sentence(request.route.reason)}</small>
      <small><bdi>${bookOf(request)}</bdi> · <${Time} of=${request.created_at} /></small>
    </div>
    <button class="link" onClick=${() => onOpen(request)}>Timeline</button>
  </li>`;
  return html`<${Card} title="Fallbacks" lead="The latest questions whose planned path was cold or too long.">
    <${Loaded} from=${loaded}>
      ${({ items }) =>
        items.length
          ? html`<ul class="rows scrolling">${items.map(row)}</ul>`
          : html`<p class="nothing">No question had to change its path.</p>`}
    <//>
  <//>`;
}

export function Unanswered({ filters: { book_id, since, path } }) {
  const loaded = useLoad(() => api.get("/telemetry/unanswered", { book_id, since, path }), []);
  const row = ({ question, count, last_asked_at, ...book }) => html`<li>
    <div>
      <p class="asked"><bdi>${question}</bdi></p>
      <small><bdi>${bookOf(book)}</bdi> · ${day(last_asked_at, "UTC")}</small>
    </div>
    ${count > 1 && html`<span class="tag">${number(count)} times</span>`}
  </li>`;
  return html`<${Card} title="Not in the book"
    lead="Questions to a whole book that it could not answer, in learners’ own words. The table of requests does not name who asked.">
    <${Loaded} from=${loaded}>
      ${(questions) =>
        questions.length
          ? html`<ul class="rows scrolling" tabindex="0" aria-label="Unanswered">${questions.map(row)}</ul>`
          : html`<p class="nothing">None so far.</p>`}
    <//>
  <//>`;
}
