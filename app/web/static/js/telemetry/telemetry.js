// The console: which path each question took, how fast, and why.

import { api, url } from "../lib/api.js";
import { useLoad, useReturn } from "../lib/hooks.js";
import { remember } from "../lib/router.js";
import { html, useState } from "../lib/view.js";
import { useDialog } from "../ui/dialog.js";
import { useDownload } from "../ui/download.js";
import { PATHS } from "../ui/figures.js";
import { Select } from "../ui/forms.js";
import { IconButton } from "../ui/icon.js";
import { Empty, Failure, Loaded } from "../ui/notices.js";
import { Page } from "../ui/shell.js";
import { Cache } from "./cache.js";
import { HelperModels } from "./helper-models.js";
import { Fallbacks, Unanswered } from "./misses.js";
import { RequestDialog } from "./request-dialog.js";
import { Requests, filtersOf } from "./requests.js";
import { Speed } from "./speed.js";
import { ByPath, Totals } from "./summary.js";

const HOUR_MS = 3_600_000;
const PERIODS = {
  hour: "The last hour",
  day: "The last 24 hours",
  week: "The last 7 days",
  month: "The last 30 days",
  all: "All time",
};
const PERIOD_HOURS = { hour: 1, day: 24, week: 7 * 24, month: 30 * 24 };
const PATH_NAMES = Object.fromEntries(Object.entries(PATHS).map(([path, { name }]) => [path, name]));

export function TelemetryPage({ query }) {
  const [chosen, setChosen] = useState({ period: "week", book: "", path: "", ...query });
  // The period is counted back from one moment for every part of the page, so that their figures agree.
  const [now, setNow] = useState(Date.now);
  const [outcome, setOutcome] = useState("");
  const titles = useLoad(() => api.get("/telemetry/titles"), []);
  useReturn(titles.reload);
  const download = useDownload();
  const hours = PERIOD_HOURS[chosen.period];
  const since = hours && new Date(now - hours * HOUR_MS).toISOString();
  const filters = { book_id: chosen.book, path: chosen.path, since };

  function choose(change) {
    setChosen({ ...chosen, ...change });
    remember(change);
    refresh();
  }
  function refresh() {
    setNow(Date.now());
    titles.reload();
  }
  const select = (name, label, options) => html`<${Select} label=${label} options=${options}
    value=${chosen[name]} onChange=${(value) => choose({ [name]: value })} />`;
  const csv = url("/telemetry/requests.csv", { ...filters, ...filtersOf(outcome) });
  const books = { "": "Every book", ...titles.value };
  if (titles.value) books[chosen.book] ??= "A book that is deleted or was never asked";
  const actions = html`<div class="buttons">
    <${IconButton} icon="refresh-cw" label="Refresh" onClick=${refresh} />
    ${download.button("Export CSV", csv, "bookwarm-requests.csv")}
  </div>`;
  return html`<${Page} title="Telemetry" lead="Which path each question took, how fast, and why."
    actions=${actions}>
    <${Failure} error=${download.error} />
    <${HelperModels} />
    <div class="filters">
      ${select("period", "Period", PERIODS)}
      ${select("book", "Book", books)}
      ${select("path", "Path", { "": "Every path", ...PATH_NAMES })}
    </div>
    <${Report} key=${JSON.stringify([chosen, now])} filters=${filters} outcome=${outcome} onOutcome=${setOutcome} />
  <//>`;
}

function Report({ filters, outcome, onOutcome }) {
  const summary = useLoad(() => api.get("/telemetry/summary", filters), []);
  const [dialog, open] = useDialog();
  const shared = { filters, onOpen: (request) => open(RequestDialog, { request }) };
  const decoder = html`<div class="side-by-side uneven">
    <${Speed} ...${shared} /><${Cache} />
  </div>`;
  return html`<${Loaded} from=${summary}>
    ${(summary) =>
      summary.count
        ? html`
            <${Totals} summary=${summary} />
            <${ByPath} summary=${summary} />
            ${decoder}
            <div class="side-by-side"><${Fallbacks} ...${shared} /><${Unanswered} ...${shared} /></div>
            <${Requests} ...${shared} outcome=${outcome} onOutcome=${onOutcome} />
            ${dialog}
          `
        : html`
            <${Empty} icon="chart-scatter" title="No questions here yet">
              <p>Each question leaves a record. Ask one, or widen the filters.</p>
            <//>
            ${decoder}
          `}
  <//>`;
}
