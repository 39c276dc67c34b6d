// Begin a calibration, follow it and stop it. It goes on if the page is left.

import { api } from "../lib/api.js";
import { moment, number, percentDone } from "../lib/format.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { html, useEffect, useState } from "../lib/view.js";
import { Bar } from "../ui/figures.js";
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
// Another admin, or the schedule, may begin one.
const IDLE_POLL_MS = 10_000;

export function Measuring({ calibration, onDone }) {
  const run = useLoad(
    () => api.get("/calibration/run"),
    [],
    (run) => (run?.state === "running" ? POLL_MS : IDLE_POLL_MS),
  );
  const [depth, setDepth] = useState("standard");
  const action = useAction();
  const { state, step, progress, started_at } = run.value ?? {};
  useEffect(() => {
    if (state === "done") onDone();
  }, [state, started_at]);
  const act = (call) => () => action.run(() => call().finally(run.reload));

  const isRunning = state === "running";
  const button = isRunning
    ? html`<button onClick=${act(() => api.delete("/calibration/run"))}>Stop</button>`
    : html`<button class="primary" onClick=${act(() => api.post("/calibration/run", { depth }))}>Measure again</button>`;
  const choice = html`
    <${Choice} label="Depth" options=${{ standard: DEPTHS.standard, full: DEPTHS.full }} value=${depth}
      onChange=${setDepth} />
    <p class="muted">${ABOUT[depth]}</p>
    ${calibration.charges && depth === "full" && html`<${Notice} tone="warning"><p>${COSTS}</p><//>`}
  `;
  // Until a text has been read, nobody knows how long the rest will take.
  const bar =
    progress > 0 &&
    html`<p class="upload"><${Bar} share=${progress} /><small>${percentDone(progress)}</small></p>`;
  // The status is always there, since a screen reader announces only what changes in it.
  return html`<${Card} class="measuring" title="Measure" actions=${button}
    lead="It slows answers while it runs, and is truest when nobody is asking.">
    ${!isRunning && choice}
    <div role="status">
      ${isRunning && html`<p class="working"><span class="spinner" />Measuring ${step || "the model"}</p>`}
      ${state && !isRunning && html`<${Ending} ...${run.value} calibration=${calibration} />`}
    </div>
    ${isRunning && bar}
    <${Failure} error=${action.error ?? run.error} />
  <//>`;
}

function Ending({ state, error, depth, started_at, calibration: { measured_at, ceiling_tokens } }) {
  // The findings are loaded after the run's end is known.
  const isLoaded = new Date(measured_at) >= new Date(started_at);
  const [tone, words] = {
    done: ["success", `has finished. ${isLoaded ? `The ceiling is ${number(ceiling_tokens)} tokens.` : ""}`],
    stopped: ["info", "was stopped. The earlier findings stand."],
    failed: ["error", `failed. ${error} The earlier findings stand.`],
  }[state];
  return html`<${Notice} tone=${tone}><p>The ${depth} measurement of ${moment(started_at)} ${words}</p><//>`;
}
