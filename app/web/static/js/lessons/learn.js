// What to work on next: lessons to finish, today's part of a plan, and the map of the book.

import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { Round } from "../tutor/round.js";
import { loadUnfinished } from "./lessons.js";
import { BookMap } from "./map.js";
import { Plan } from "./plan.js";
import { Unfinished } from "./unfinished.js";

/** A round of exercises keeps its place behind another tab. The rest is loaded afresh each time it is shown. */
export function Learn({ isShown, onCite, onLeaveRound, ...overview }) {
  const [round, setRound] = useState(null);
  function endRound() {
    setRound(null);
    onLeaveRound();
  }
  return html`<div class="panel practice">
    ${round && html`<${Round} ...${round} onCite=${onCite} onEnd=${endRound} />`}
    ${!round && isShown && html`<${Overview} ...${overview} onCite=${onCite} onRound=${setRound} />`}
  </div>`;
}

function Overview({ book, chapter, onLearn, onResume, onRound, onCite }) {
  const unfinished = useLoad(() => loadUnfinished(book.id), []);
  return html`
    ${onLearn && html`<${Unfinished} conversations=${unfinished.value} onResume=${onResume} />`}
    <${Plan} book=${book} onLearn=${onLearn} onRound=${onRound} onCite=${onCite} />
    <${BookMap} book=${book} chapter=${chapter} onLearn=${onLearn} onCite=${onCite} />
  `;
}
