import { duration, number, percent } from "../lib/format.js";
import { html } from "../lib/view.js";
import { PATHS, PathName, Table } from "../ui/figures.js";
import { Card } from "../ui/shell.js";

const PERCENTILES = ["p50", "p90", "p99"];

const ratio = (part, whole) => (whole ? part / whole : null);

/** Whole percentages that add up to 100: those that rounding down cut most get the points left over. */
function shares(counts) {
  const total = counts.reduce((sum, count) => sum + count);
  const points = counts.map((count) => Math.floor((100 * count) / total));
  const cut = (place) => (100 * counts[place]) % total;
  const left = 100 - points.reduce((sum, each) => sum + each);
  for (const place of [...counts.keys()].sort((a, b) => cut(b) - cut(a)).slice(0, left)) points[place]++;
  return points.map((each) => each / 100);
}

export function Totals({ summary }) {
  const sum = (figure) => Object.values(summary.paths).reduce((total, path) => total + figure(path), 0);
  const { error, refused, cancelled } = summary.outcomes;
  const [warm, cold] = [sum((path) => path.warm.count), sum((path) => path.cold.count)];
  const [up, down] = [sum((path) => path.rated_up), sum((path) => path.rated_down)];
  const tokens = (kind) => sum((path) => path[`${kind}_tokens`]);
  const ofPrompts = (kind) => percent(ratio(tokens(kind), tokens("prompt")));
  const tiles = [
    [
      "Questions",
      number(summary.count),
      `${number(error)} failed, ${number(refused)} refused, ${number(cancelled)} stopped`,
    ],
    ["Answered warm", percent(ratio(warm, warm + cold)), `${number(warm)} warm, ${number(cold)} cold`],
    ["Prompts reused", ofPrompts("cached"), `of tokens; ${ofPrompts("spliced")} spliced`],
    ["Fallbacks", number(sum((path) => path.fallbacks)), "from the planned path"],
    ["Rated helpful", percent(ratio(up, up + down)), `${number(up)} up, ${number(down)} down`],
  ];
  return html`<dl class="tiles">
    ${tiles.map(
      ([term, figure, detail]) => html`<div class="card">
        <dt>${term}</dt>
        <dd><strong>${figure}</strong><small>${detail}</small></dd>
      </div>`,
    )}
  </dl>`;
}

export function ByPath({ summary: { unrouted, paths } }) {
  const taken = Object.keys(PATHS).filter((path) => path in paths);
  const percentiles = (tag, text) =>
    PERCENTILES.map((name, place) => html`<${tag} class=${place ? "" : "group"}>${text(name)}<//>`);
  const times = (firstToken) => percentiles("td", (name) => duration(firstToken[`${name}_ms`]));
  const shared = shares([...taken.map((path) => paths[path].count), unrouted]);
  const row = (path, figures, share) => html`<tr>
    <th scope="row"><${PathName} path=${path} /></th>
    <td>${number(figures.count)}</td>
    <td>${percent(share)}</td>
    <td>${percent(figures.cache_hit_rate)}</td>
    ${times(figures.warm)}${times(figures.cold)}
    <td class="group">${number(figures.rated_up)}</td>
    <td>${number(figures.rated_down)}</td>
  </tr>`;
  const rest = html`<tr>
    <th scope="row">No path</th>
    <td>${number(unrouted)}</td>
    <td>${percent(shared.at(-1))}</td>
    <td colspan="9" class="remark">They ended before one was chosen.</td>
  </tr>`;
  return html`<${Card} title="Paths" lead="A fallback counts as cold, since the book was not ready for it.">
    <div class="shares" aria-hidden="true">
      ${taken.map((path) => html`<span class=${path} style=${{ flexGrow: paths[path].count }} />`)}
      ${unrouted > 0 && html`<span style=${{ flexGrow: unrouted }} />`}
    </div>
    <${Table} label="Figures by path" class="figures">
      <thead>
        <tr>
          ${["Path", "Questions", "Share", "Cache hits"].map((head) => html`<th rowspan="2">${head}</th>`)}
          <th colspan="3" class="group">First token, warm</th>
          <th colspan="3" class="group">First token, cold</th>
          <th colspan="2" class="group">Rated</th>
        </tr>
        <tr>${percentiles("th", String)}${percentiles("th", String)}<th class="group">Up</th><th>Down</th></tr>
      </thead>
      <tbody>${taken.map((path, place) => row(path, paths[path], shared[place]))}${unrouted > 0 && rest}</tbody>
    <//>
  <//>`;
}
