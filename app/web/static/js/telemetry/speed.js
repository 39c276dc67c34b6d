// First-token time against prompt size, over what the calibration measured.

import { api } from "../lib/api.js";
import { number } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { PATHS, PathName } from "../ui/figures.js";
import { Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";
import { Plot } from "./plot.js";

const MAX_POINTS = 500;

// A summary's tokens are those of all its parts, and its first word follows only one of them.
const isOnePrompt = ({ task, usage, timings }) =>
  task === "question" && usage.prompt_tokens && timings.ttft_ms;

export function Speed({ filters, onOpen }) {
  const loaded = useLoad(
    () =>
      Promise.all([
        api.get("/telemetry/requests", { ...filters, limit: MAX_POINTS }),
        api.get("/calibration"),
      ]),
    [],
  );
  return html`<${Card} title="First token against prompt size"
    lead="Dots are the latest questions. Lines are the calibration, which leaves out the search.">
    <${Loaded} from=${loaded}>
      ${([{ items }, calibration]) => html`
        <${Plot} calibration=${calibration} onOpen=${onOpen}
          requests=${items.filter(isOnePrompt)}
          label="A plot of the latest questions. The table of requests has their figures." />
        <p class="legend">
          ${Object.keys(PATHS).map((path) => html`<${PathName} path=${path} />`)}
          <span class="key dot warm">Warm</span><span class="key dot">Cold</span>
          <span class="key line warm">Calibrated warm</span><span class="key line">Calibrated cold</span>
        </p>
        <small>The ceiling is ${number(calibration.ceiling_tokens)} tokens. <a href="#/admin/calibration">See the calibration</a></small>
      `}
    <//>
  <//>`;
}
