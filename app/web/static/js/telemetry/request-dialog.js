import { duration, moment, number, sentence } from "../lib/format.js";
import { html } from "../lib/view.js";
import { Dialog } from "../ui/dialog.js";
import { Facts, PathName } from "../ui/figures.js";
import { Notice } from "../ui/notices.js";
import { askerOf, bookOf } from "./names.js";
import { CACHE_STATES, outcomeOf } from "./requests.js";

const STEPS = {
  search_ms: "Search",
  queue_ms: "Queue",
  prefill_ms: "Prefill",
  first_decode_ms: "First decode",
};
const RATINGS = { up: "Helpful", down: "Not helpful", null: "–" };

export function RequestDialog({ request, onClose }) {
  const { route, usage, timings } = request;
  const facts = {
    "First token": duration(timings.ttft_ms),
    "In all": duration(timings.total_ms),
    Cache: CACHE_STATES[request.cache_hit],
    "Prompt tokens": number(usage.prompt_tokens),
    "Of them cached": number(usage.cached_tokens),
    "Of those spliced": number(usage.spliced_tokens),
    "Answer tokens": number(usage.completion_tokens),
    Book: html`<bdi>${bookOf(request)}</bdi>`,
    "Asked by": html`<bdi>${askerOf(request)}</bdi>`,
    Outcome: outcomeOf(request),
    Rating: RATINGS[request.rating],
    Model: request.model || "–",
    "Request ID": html`<code>${request.request_id ?? request.id}</code>`,
  };
  return html`<${Dialog} wide title="Request of ${moment(request.created_at)}" onClose=${onClose}>
    ${route && html`<p><strong><${PathName} path=${route.path} />.</strong> ${sentence(route.reason)}</p>`}
    ${request.error && html`<${Notice} tone="error"><p>${request.error}</p><//>`}
    <${Timeline} steps=${stepsOf(timings)} />
    <${Facts} of=${facts} />
  <//>`;
}

const lengthMs = (steps) => steps.reduce((sum, [, ms]) => sum + ms, 0);

/** Pairs of a label and its time. What was not accounted for is a step of its own, so that they add up. */
function stepsOf(timings) {
  const steps = Object.entries(STEPS)
    .map(([name, label]) => [label, timings[name]])
    .filter(([, ms]) => ms != null);
  const { ttft_ms, total_ms } = timings;
  const unaccountedMs = (ttft_ms ?? total_ms) - lengthMs(steps);
  if (unaccountedMs >= 1) steps.push(["Other", unaccountedMs]);
  if (ttft_ms != null) steps.push(["Writing", total_ms - ttft_ms]);
  return steps;
}

function Timeline({ steps }) {
  const share = (ms) => `${(100 * ms) / (lengthMs(steps) || 1)}%`;
  return html`<ol class="timeline" aria-label="Timeline">
    ${steps.map(
      ([label, ms], place) => html`<li>
        ${label}
        <span class="bar" aria-hidden="true">
          <span style=${{ marginInlineStart: share(lengthMs(steps.slice(0, place))), width: share(ms) }} />
        </span>
        <small>${duration(ms)}</small>
      </li>`,
    )}
  </ol>`;
}
