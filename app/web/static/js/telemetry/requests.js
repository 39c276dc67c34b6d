import { api } from "../lib/api.js";
import { duration, moment, number } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { PathName, Table } from "../ui/figures.js";
import { Select } from "../ui/forms.js";
import { IconButton } from "../ui/icon.js";
import { Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";

export const CACHE_STATES = { true: "Warm", false: "Cold", null: "–" };
const OUTCOMES = { ok: "Answered", cancelled: "Stopped", refused: "Refused", error: "Failed" };
const ROWS = 20;

export const outcomeOf = ({ outcome, found }) =>
  outcome === "ok" && !found ? "Not found" : OUTCOMES[outcome];

export function Requests({ filters, outcome, onOutcome, names, onOpen }) {
  const [offset, setOffset] = useState(0);
  // Reloaded in place, so that the table does not collapse under the buttons that turn its pages.
  const page = useLoad(
    () => api.get("/telemetry/requests", { ...filters, outcome, offset, limit: ROWS }),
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
  const turn = (icon, label, to) => {
    const possible = 0 <= to && to < page.value.total;
    return html`<${IconButton} icon=${icon} label=${label} aria-disabled=${!possible}
      onClick=${() => possible && show(to)} />`;
  };
  // The row takes the click, also that of its button, which is there for the keyboard.
  const row = (request) => html`<tr key=${request.id} onClick=${() => onOpen(request)}>
    <th scope="row"><button class="link">${moment(request.created_at)}</button></th>
    <td>${request.route ? html`<${PathName} path=${request.route.path} />` : "–"}</td>
    <td class="title"><bdi>${names.book(request.book_id)}</bdi></td>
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
    <div class="paging">
      <small role="status">
        ${number(offset + 1)}–${number(Math.min(offset + ROWS, total))} of ${number(total)}
      </small>
      ${turn("chevron-left", "Newer", offset - ROWS)}${turn("chevron-right", "Older", offset + ROWS)}
    </div>
  `;

  const filter = html`<${Select} label="Outcome" options=${{ "": "Any", ...OUTCOMES }} value=${outcome}
    onChange=${narrow} />`;
  return html`<${Card} title="Requests" lead="Each opens to its timeline. The export holds these same rows." actions=${filter}>
    <${Loaded} from=${page}>
      ${(found) => (found.total ? table(found) : html`<p class="nothing">No request ended that way.</p>`)}
    <//>
  <//>`;
}
