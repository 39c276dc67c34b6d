// What was measured of the decoder, and what that means for whoever runs the server.

import { api } from "../lib/api.js";
import { duration, moment, number, percent } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { Facts, Table, Time } from "../ui/figures.js";
import { Loaded } from "../ui/notices.js";
import { Card, Page } from "../ui/shell.js";
import { DEPTHS, Measuring } from "./measuring.js";
import { Plot } from "./plot.js";

const LIMITS = {
  window: "The model’s window",
  memory: "The memory for its cache",
  server: "The server’s settings",
  setting: "Bookwarm’s settings",
  refusal: "A prompt that it refused",
  truncation: "A prompt that it cut",
  "live request": "A question that it refused or cut",
  "search limit": "The longest prompt that was tried",
  assumption: "An assumption",
};

export function CalibrationPage() {
  const found = useLoad(() => api.get("/calibration"), []);
  return html`<${Page} title="Calibration" lead="How much the model holds and how fast it reads. Questions are routed on this.">
    <${Loaded} from=${found}>
      ${(calibration) => html`
        <${Measuring} calibration=${calibration} onDone=${found.reload} />
        <${Findings} ...${calibration} />
        <${Curve} calibration=${calibration} />
        ${calibration.survey && html`<${Survey} ...${calibration.survey} />`}
      `}
    <//>
  <//>`;
}

function Findings({ model, runtime, measured_at, depth, ceiling_tokens, limited_by, slowdown, advice }) {
  const facts = {
    Measured: html`${moment(measured_at)}, <${Time} of=${measured_at} />`,
    Depth: DEPTHS[depth],
    Model: model,
    "Runs on": runtime,
    Ceiling: `${number(ceiling_tokens)} tokens`,
    "Limited by": LIMITS[limited_by] ?? limited_by,
  };
  return html`<${Card} title="What was found">
    <${Facts} of=${facts} />
    <ul class="advice" aria-label="Advice">
      ${advice.map((line) => html`<li>${withCode(line)}</li>`)}
      ${slowdown > 1 && html`<li>Behind a book as long as the ceiling, a question is read ${slowdown} times as slowly.</li>`}
    </ul>
  <//>`;
}

const withCode = (line) =>
  line.split("`").map((part, place) => (place % 2 ? html`<code>${part}</code>` : part));

function Curve({ calibration }) {
  const rows = calibration.curve.map(({ tokens, cold_ms, warm_ms, cached_tokens }) => [
    number(tokens),
    duration(cold_ms),
    duration(warm_ms),
    number(cached_tokens),
  ]);
  return html`<${Card} title="Time to the first token"
    lead="Cold is a text that the model has never seen. Warm is a later question about the same text.">
    <${Plot} calibration=${calibration} label="The curve. The table below has its figures." />
    <p class="legend"><span class="key line warm">Warm</span><span class="key line">Cold</span></p>
    <${Figures} label="The curve" heads=${["Prompt tokens", "Cold", "Warm", "Cached when warm"]} rows=${rows} />
  <//>`;
}

function Survey({ recall, crowds, measured_at }) {
  const lead = `Measured ${moment(measured_at)}.`;
  return html`<div class="side-by-side">
    <${Card} title="Planted facts found" lead=${lead}>
      <${Figures} label="Facts found" heads=${["Tokens", "At the start", "In the middle", "At the end"]}
        rows=${recall.map(({ tokens, found }) => [number(tokens), ...[found.start, found.middle, found.end].map(percent)])} />
    <//>
    <${Card} title="Learners who ask at once" lead=${lead}>
      <${Figures} label="Crowds" heads=${["Learners", "Usual wait", "Longest wait", "Turned away"]}
        rows=${crowds.map((each) => [each.learners, duration(each.median_ms), duration(each.worst_ms), each.refused])} />
    <//>
  </div>`;
}

function Figures({ label, heads, rows }) {
  return html`<${Table} label=${label} class="figures">
    <thead><tr>${heads.map((head) => html`<th>${head}</th>`)}</tr></thead>
    <tbody>
      ${rows.map(([first, ...rest]) => html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`)}
    </tbody>
  <//>`;
}
