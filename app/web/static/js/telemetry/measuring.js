// Begin a calibration, follow it and stop it. It goes on if the page is left.

import { api } from "../lib/api.js";
import { percent } from "../lib/format.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { html, useEffect, useState } from "../lib/view.js";
import { Bar, Time } from "../ui/figures.js";
import { Choice } from "../ui/forms.js";
import { Failure, Notice } from "../ui/notices.js";
import { Card } from "../ui/shell.js";

export const DEPTHS = { quick: "Quick", standard: "Standard", full: "Full" };
const ABOUT = {
  standard: "Checks the ceiling, and times short texts. It usually takes a minute or two.",
  full: "Also times texts up to the ceiling, plants facts in them, and asks as several learners at once. On a CPU it can take hours.",
};
const COSTS =
  "This API is paid for. A full measurement sends it some 15 times its window uncached, and twice that cached.";
const POLL_MS = 1000;

export function Measuring({ charges, onDone }) {
  const run = useLoad(
    () => api.get("/calibration/run"),
    [],
    (run) => run?.state === "running" && POLL_MS,
  );
  const [depth, setDepth] = useState("standard");
  const action = useAction();
  const { state, step, progress, error, started_at } = run.value ?? {};
  useEffect(() => {
    if (state === "done") onDone();
  }, [state, started_at]);
  const act = (call) => () => action.run(() => call().finally(run.reload));

  const isRunning = state === "running";
  const button = isRunning
    ? html`<button onClick=${act(() => api.delete("/calibration/run"))}>Stop</button>`
    : html`<button class="primary" onClick=${act(() => api.post("/calibration/run", { depth }))}>Measure again</button>`;
  const underWay = html`<p class="upload">
    <span role="status">Measuring ${step || "the model"}</span>
    <${Bar} share=${progress} /><small>${percent(progress)}</small>
  </p>`;
  const choice = html`
    <${Choice} label="Depth" options=${{ standard: DEPTHS.standard, full: DEPTHS.full }} value=${depth}
      onChange=${setDepth} />
    <p class="muted">${ABOUT[depth]}</p>
    ${charges && depth === "full" && html`<${Notice} tone="warning"><p>${COSTS}</p><//>`}
  `;
  const ending = { stopped: "was stopped.", failed: `failed. ${error}` }[state];
  return html`<${Card} class="measuring" title="Measure" actions=${button}
    lead="It slows answers while it runs, and is truest when nobody is asking.">
    ${isRunning ? underWay : choice}
    ${
      ending &&
      html`<${Notice} tone=${state === "failed" ? "error" : "info"} role="status">
        <p>The measurement that began <${Time} of=${started_at} /> ${ending} The earlier findings stand.</p>
      <//>`
    }
    <${Failure} error=${action.error ?? run.error} />
  <//>`;
}
