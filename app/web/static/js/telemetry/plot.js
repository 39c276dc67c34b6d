// First-token time against prompt size: a calibration's two curves, and any requests as dots.

import { compact, count, duration } from "../lib/format.js";
import { useWidth } from "../lib/hooks.js";
import { html, useRef } from "../lib/view.js";
import { logScale } from "./scale.js";

const HEIGHT = 300;
const MARGIN = { top: 10, right: 16, bottom: 42, left: 54 };

export function Plot({ label, requests = [], calibration: { curve, ceiling_tokens }, onOpen }) {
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
      html`<svg width=${width} height=${HEIGHT} role="img" aria-label=${label}>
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
