import { request, url } from "../lib/api.js";
import { addressOf } from "../lib/books.js";
import { count, number } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../lib/view.js";
import { Bar, Rows, Table } from "../ui/figures.js";
import { IconButton } from "../ui/icon.js";
import { Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";
import { Marks, MarksKey } from "./marks.js";

const LEARNERS = 50;
const SECTIONS = 20;
const MOST_SECTIONS = 999;

/** The server stops counting when `signal` says that nobody is waiting. */
async function progressOf(group, parameters, signal) {
  const response = await request("GET", url(`${group.address}/progress`, parameters), undefined, { signal });
  return response.json();
}

export function Progress({ group }) {
  return html`<${Learners} group=${group} /><${Sections} group=${group} />`;
}

function Learners({ group }) {
  const [wanted, setWanted] = useState(0);
  const load = async (signal) => ({
    offset: wanted,
    ...(await progressOf(group, { limit: LEARNERS, offset: wanted, sections: 0 }, signal)),
  });
  // Reloaded in place, so that the buttons that turn its pages keep the focus.
  const loaded = useLoad(load, []);
  function show(offset) {
    setWanted(offset);
    loaded.reload();
  }
  return html`<${Card} title="Learners"><${Loaded} from=${loaded}>
    ${({ readings, learners, learner_count, offset }) =>
      readings.length && learner_count
        ? html`
          <${MarksKey} shown=${learners.flatMap((learner) => learner.readings)} />
          ${
            (learner_count > LEARNERS || offset > 0) &&
            html`<${Pages} offset=${offset} wanted=${wanted} total=${learner_count} onTurn=${show} />`
          }
          <${Standings} readings=${readings} learners=${learners} />
        `
        : html`<p class="nothing">This fills once the class has learners and a published reading.</p>`}
  <//><//>`;
}

/** `offset` is that of the page on show, and `wanted` that of the last one asked for. */
function Pages({ offset, wanted, total, onTurn }) {
  const turn = (icon, label, to) => {
    const possible = 0 <= to && to < Math.max(total, wanted);
    return html`<${IconButton} icon=${icon} label=${label} aria-disabled=${!possible}
      onClick=${() => possible && onTurn(to)} />`;
  };
  return html`<div class="paging">
    <small role="status">
      ${number(Math.min(offset + 1, total))}–${number(Math.min(offset + LEARNERS, total))} of ${number(total)}
    </small>
    ${turn("chevron-left", "Previous learners", wanted - LEARNERS)}
    ${turn("chevron-right", "Next learners", wanted + LEARNERS)}
  </div>`;
}

function Standings({ readings, learners }) {
  const body = useRef();
  // A new page begins at its first learner, and stays at the same readings.
  useLayoutEffect(() => {
    body.current.closest(".standings").scrollTop = 0;
  }, [learners]);
  const cell = (standing, place) => {
    const { due_at, exercises } = readings[place];
    const late = due_at && Date.parse(standing.done_at) > Date.parse(due_at);
    return html`<td>
      ${standing.done_at ? `Read${late ? " late" : ""}` : "Not read"}
      ${exercises > 0 && html`<${Marks} marks=${standing} of=${exercises} />`}
    </td>`;
  };
  const heading = (scope, words) => html`<th scope=${scope}><bdi>${words}</bdi></th>`;
  const row = ({ id, name, readings }) =>
    html`<tr key=${id}>${heading("row", name)}${readings.map(cell)}</tr>`;
  return html`<${Table} label="Progress by reading" class="standings">
    <thead><tr>${heading("col", "Learner")}${readings.map(({ title }) => heading("col", title))}</tr></thead>
    <tbody ref=${body}>${learners.map(row)}</tbody>
  <//>`;
}

function Sections({ group }) {
  const [shown, setShown] = useState(SECTIONS);
  const loaded = useLoad((signal) => progressOf(group, { limit: 1, sections: shown + 1 }, signal), []);
  function showMore() {
    setShown(Math.min(shown + SECTIONS, MOST_SECTIONS));
    loaded.reload();
  }
  return html`<${Card} title="Where the class is stuck"
    lead="A learner is stuck where they last missed an exercise, or needed more than one hint.">
    <${Loaded} from=${loaded}>
      ${({ sections, learner_count }) => html`
        <${Rows} of=${sections.slice(0, shown)} none="Nobody has asked or practised yet."
          row=${(section) => html`<${Section} section=${section} of=${learner_count} />`} />
        ${
          sections.length > shown &&
          shown < MOST_SECTIONS &&
          html`<button type="button" class="more" onClick=${showMore}>Show more sections</button>`
        }
      `}
    <//>
  <//>`;
}

function Section({ section, of }) {
  const { book_id, book_title, title, page, label, learners_stuck, answered, attempts, questions } = section;
  const counts = [attempts && count(attempts, "try", "tries"), questions && count(questions, "question")];
  return html`<li>
    <div>
      <a href=${addressOf(book_id, { page })}><bdi>${title}</bdi></a>
      <small><bdi>${book_title}</bdi>, p. ${label} · ${counts.filter(Boolean).join(" · ")}</small>
      ${answered > 0 && html`<${Marks} marks=${section} />`}
    </div>
    <span class="share">
      ${number(learners_stuck)} of ${number(of)} stuck<${Bar} share=${learners_stuck / of} />
    </span>
  </li>`;
}
