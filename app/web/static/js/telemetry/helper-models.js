import { useHelperModels } from "../lib/helper-models.js";
import { html } from "../lib/view.js";
import { Failure } from "../ui/notices.js";
import { Card } from "../ui/shell.js";

const STATES = {
  ready: "Ready",
  loading: "Loading",
  missing: "Missing",
  failed: "Failed",
  off: "Switched off",
  unneeded: "Not needed yet",
};

/** Those that cost learners something get a row each. The rest share a line. */
export function HelperModels() {
  const { value: models = [], error, reload } = useHelperModels();
  const lacking = models.filter(({ loss }) => loss);
  const others = (state) => {
    const titles = models.filter((model) => model.state === state).map(({ title }) => title);
    return titles.length ? `${STATES[state]}: ${titles.join(", ")}. ` : "";
  };
  const row = ({ role, title, name, state, cause, loss }) => html`<li>
    <div>
      <strong>The ${title}</strong>
      <p>${loss}</p>
      ${cause && html`<small>${cause}</small>`}
      <small><code>BOOKWARM_${role.toUpperCase()}=${name}</code></small>
    </div>
    <span class="tag ${cause ? "error" : ""}">${STATES[state]}</span>
  </li>`;
  return html`<${Card} title="Helper models" class="helper-models" lead=${others("ready") + others("unneeded")}>
    <${Failure} error=${error} onRetry=${reload} />
    ${lacking.length > 0 && html`<ul class="rows">${lacking.map(row)}</ul>`}
  <//>`;
}
