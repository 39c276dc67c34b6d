// First-token time against prompt size, over what the calibration measured.

import { api } from "../lib/api.js";
import { compact, count, duration, number } from "../lib/format.js";
import { useLoad, useWidth } from "../lib/hooks.js";
import { html, useRef } from "../lib/view.js";
import { PATHS, PathName } from "../ui/figures.js";
import { Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";
import { logScale } from "./scale.js";

const MAX_POINTS = 500;
const HEIGHT = 300;
const MARGIN = { top: 10, right: 16, bottom: 42, left: 54 };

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
          requests=${items.filter(({ usage, timings }) => usage.prompt_tokens && timings.ttft_ms)} />
        <p class="legend">
          ${Object.keys(PATHS).map((path) => html`<${PathName} path=${path} />`)}
          <span class="key dot warm">Warm</span><span class="key dot">Cold</span>
          <span class="key line warm">Calibrated warm</span><span class="key line">Calibrated cold</span>
        </p>
        <small>
          ${calibration.model}, ${calibration.runtime}.
          ${` The ceiling is ${number(calibration.ceiling_tokens)} tokens, limited by ${calibration.limited_by}.`}
          ${calibration.slowdown > 1 && ` Behind a book that long, a question is read ${calibration.slowdown} times as slowly.`}
        </small>
      `}
    <//>
  <//>`;
}

function Plot({ requests, calibration: { curve, ceiling_tokens }, onOpen }) {
  const frame = useRef();
  const width = useWidth(frame);
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, HEIGHT - MARGIN.bottom];
  const sizes = [...curve.map(({ tokens }) => tokens), ...requests.map(({ usage }) => usage.prompt_tokens)];
  const times = [
    ...curve.flatMap(({ cold_ms, warm_ms }) => [cold_ms, warm_ms]),
    ...requests.map(({ timings }) => timings.ttft_ms),
  ];
  const x = logScale([...sizes, ceiling_tokens], left, right);
  const y = logScale(times, bottom, top);
  const ceiling = x.at(ceiling_tokens);

  const line = (state) => html`<polyline class="curve ${state}"
    points=${curve.map((point) => `${x.at(point.tokens)},${y.at(point[`${state}_ms`])}`).join(" ")} />`;
  const dot = (request) => {
    const [tokens, ms] = [request.usage.prompt_tokens, request.timings.ttft_ms];
    return html`<circle class="${request.route.path} ${request.cache_hit ? "warm" : ""}" r="4.5"
      cx=${x.at(tokens)} cy=${y.at(ms)} onClick=${() => onOpen(request)}>
      <title>${count(tokens, "token")}, ${duration(ms)}</title>
    </circle>`;
  };
  return html`<div ref=${frame} class="plot">
    ${
      width > 0 &&
      html`<svg width=${width} height=${HEIGHT} role="img"
      aria-label="A plot of ${count(requests.length, "question")}. The table of requests has their figures.">
      ${y.ticks.map(
        (ms) => html`<line x1=${left} x2=${right} y1=${y.at(ms)} y2=${y.at(ms)} />
          <text x=${left - 8} y=${y.at(ms) + 4} text-anchor="end">${duration(ms)}</text>`,
      )}
      ${x.ticks.map((tokens) => html`<text x=${x.at(tokens)} y=${bottom + 18} text-anchor="middle">${compact(tokens)}</text>`)}
      <text x=${(left + right) / 2} y=${HEIGHT - 4} text-anchor="middle">Prompt tokens</text>
      <line class="ceiling" x1=${ceiling} x2=${ceiling} y1=${top} y2=${bottom} />
      <text x=${ceiling - 6} y=${bottom - 8} text-anchor="end">Ceiling</text>
      ${line("cold")}${line("warm")}${requests.map(dot)}
    </svg>`
    }
  </div>`;
}
