import { count } from "../lib/format.js";
import { useFocus } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { Bar } from "../ui/figures.js";
import { Empty, Notice } from "../ui/notices.js";
import { Exercise } from "./exercise.js";

/** Exercises, one after another. */
export function Round({ exercises, notes = [], onCite, onEnd }) {
  // One for each exercise that is over. It is null for one that was discarded.
  const [verdicts, setVerdicts] = useState([]);
  const exercise = exercises[verdicts.length];
  if (!exercise) return html`<${Score} verdicts=${verdicts.filter(Boolean)} onEnd=${onEnd} />`;
  return html`
    <header>
      <span class="eyebrow">${verdicts.length + 1} of ${exercises.length}</span>
      <${Bar} share=${verdicts.length / exercises.length} />
      <button class="link" onClick=${onEnd}>Finish later</button>
    </header>
    ${!verdicts.length && notes.map((note) => html`<${Notice}><p>${note}</p><//>`)}
    <${Exercise} key=${exercise.id} exercise=${exercise} onCite=${onCite}
      onNext=${(verdict) => setVerdicts([...verdicts, verdict])} />
  `;
}

function Score({ verdicts, onEnd }) {
  const tally = (wanted) => verdicts.filter((verdict) => verdict === wanted).length;
  const unmarked = tally("unmarked");
  const marked = verdicts.length - unmarked;
  const title = marked ? `${tally("right")} of ${marked} right` : "That was all";
  const partly = tally("partly") > 0 && `And ${tally("partly")} partly right. `;
  const apart = unmarked > 0 && `${count(unmarked, "answer")} went unmarked. `;
  return html`<${Empty} icon="check" title=${title}>
    <p>${partly}${apart}Exercises come back when it is time to review them.</p>
    <button ref=${useFocus()} class="primary" onClick=${onEnd}>Done</button>
  <//>`;
}
