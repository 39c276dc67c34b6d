import { api } from "../lib/api.js";
import { duration, moment, number } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { PathName, Table } from "../ui/figures.js";
import { Select } from "../ui/forms.js";
import { Loaded } from "../ui/notices.js";
import { Paging } from "../ui/paging.js";
import { Card } from "../ui/shell.js";
import { bookOf } from "./names.js";

export const CACHE_STATES = { true: "Warm", false: "Cold", null: "–" };
const OUTCOMES = {
  ok: "Answered",
  unfound: "Not found",
  cancelled: "Stopped",
  refused: "Refused",
  error: "Failed",
};
const ROWS = 20;

export const outcomeOf = ({ outcome, found }) => OUTCOMES[outcome === "ok" && !found ? "unfound" : outcome];

/** The API's filters for a key of `OUTCOMES`. It calls both an answer and a "not found" `ok`. */
export const filtersOf = (outcome) =>
  ({ ok: { outcome, found: "true" }, unfound: { outcome: "ok", found: "false" } })[outcome] ?? { outcome };

export function Requests({ filters, outcome, onOutcome, onOpen }) {
  const [offset, setOffset] = useState(0);
  // Reloaded in place, so that the table does not collapse under the buttons that turn its pages.
  const page = useLoad(
    () => api.get("/telemetry/requests", { ...filters, ...filtersOf(outcome), offset, limit: ROWS }),
    [],
  );
  function show(from) {
    setOffset(from);
    page.reload();
  }
  function narrow(to) {
    onOutcome(to);
    show(0);
  }
  // The row takes the click, also that of its button, which is there for the keyboard.
  const row = (request) => html`<tr key=${request.id} onClick=${() => onOpen(request)}>
    <th scope="row"><button class="link">${moment(request.created_at)}</button></th>
    <td>${request.route ? html`<${PathName} path=${request.route.path} />` : "–"}</td>
    <td class="title"><bdi>${bookOf(request)}</bdi></td>
    <td>${CACHE_STATES[request.cache_hit]}</td>
    <td class="figure">${number(request.usage.prompt_tokens)}</td>
    <td class="figure">${duration(request.timings.ttft_ms)}</td>
    <td><span class="tag ${request.outcome}">${outcomeOf(request)}</span></td>
  </tr>`;
  const table = ({ items, total }) => html`
    <${Table} label="Latest requests" class="requests">
      <thead><tr>
        <th>Asked</th><th>Path</th><th>Book</th><th>Cache</th><th class="figure">Prompt tokens</th>
        <th class="figure">First token</th><th>Outcome</th>
      </tr></thead>
      <tbody>${items.map(row)}</tbody>
    <//>
    <${Paging} offset=${offset} size=${ROWS} total=${total} onTurn=${show} />
  `;

  const filter = html`<${Select} label="Outcome" options=${{ "": "Any", ...OUTCOMES }} value=${outcome}
    onChange=${narrow} />`;
  return html`<${Card} title="Requests" lead="Each opens to its timeline. The export holds these same rows." actions=${filter}>
    <${Loaded} from=${page}>
      ${(found) => (found.total ? table(found) : html`<p class="nothing">No request ended that way.</p>`)}
    <//>
  <//>`;
}
