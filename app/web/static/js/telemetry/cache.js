import { api } from "../lib/api.js";
import { bytes, count, percent, percentDone } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { Bar, PathName } from "../ui/figures.js";
import { Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";
import { bookOf } from "./names.js";

const POLL_MS = 5000;

export function Cache() {
  const cache = useLoad(
    () => api.get("/telemetry/cache"),
    [],
    () => POLL_MS,
  );
  const row = (prefix) => html`<li>
    <div>
      <bdi>${bookOf(prefix)}</bdi>
      <small>
        <${PathName} path=${prefix.path} /> · ${partOf(prefix.scope)}${count(prefix.tokens, "token")}${storeOf(prefix)}
      </small>
    </div>
    <span class="tag ${prefix.cached_tokens >= prefix.tokens ? "warm" : ""}">${stateOf(prefix)}</span>
  </li>`;
  return html`<${Card} title="Warm now">
    <${Loaded} from=${cache}>
      ${(now) => html`
        <${Budget} label="Memory" used=${now.memory_bytes} budget=${now.memory_budget_bytes} />
        <${Budget} label="Disk" used=${now.disk_bytes} budget=${now.disk_budget_bytes} />
        ${
          now.books.length
            ? html`<ul class="rows scrolling" tabindex="0" aria-label="Open books">${now.books.map(row)}</ul>`
            : html`<p class="nothing">No book is warm. One warms when someone opens it.</p>`
        }
      `}
    <//>
  <//>`;
}

function Budget({ label, used, budget }) {
  if (used == null || !budget) return null;
  return html`<div class="budget">
    <p>${label}<small>${bytes(used)} of ${bytes(budget)}</small></p>
    <${Bar} share=${used / budget} />
  </div>`;
}

function partOf(scope) {
  if (!scope) return "";
  return scope.pages ? `pages ${scope.pages.join("–")} · ` : "one section · ";
}

function storeOf({ stored, storing }) {
  if (!stored && !storing) return "";
  return ` · ${percentDone(stored)} of the book stored${storing ? " so far" : ""}`;
}

function stateOf({ tokens, cached_tokens, warming, saved }) {
  if (warming) return `Warming ${percent(cached_tokens / tokens)}`;
  if (cached_tokens >= tokens) return "Warm";
  return saved ? "On disk" : "Cold";
}
