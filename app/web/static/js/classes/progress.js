import { api } from "../lib/api.js";
import { addressOf } from "../lib/books.js";
import { count } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { Bar, Rows, Table } from "../ui/figures.js";
import { Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";

export function Progress({ group }) {
  const loaded = useLoad(() => api.get(`${group.address}/progress`), []);
  return html`<${Loaded} from=${loaded}>
    ${({ readings, learners, sections }) => html`
      <${Card} title="Learners" lead="Marks are those of each learner’s latest try.">
        ${
          readings.length && learners.length
            ? html`<${Standings} readings=${readings} learners=${learners} />`
            : html`<p class="nothing">This fills once the class has learners and a published reading.</p>`
        }
      <//>
      <${Card} title="Where the class is stuck"
        lead="A learner is stuck where they last missed an exercise, or needed more than one hint.">
        <${Rows} of=${sections} none="Nobody has asked or practised yet."
          row=${(section) => html`<${Section} ...${section} of=${learners.length} />`} />
      <//>
    `}
  <//>`;
}

function Standings({ readings, learners }) {
  const cell = ({ done_at, answered, right, claimed }, place) => {
    const { due_at, exercises } = readings[place];
    const late = due_at && Date.parse(done_at) > Date.parse(due_at);
    const marks = answered ? `${right} of ${exercises} right` : "No practice yet";
    const details = [
      answered && answered < exercises && `${answered} tried`,
      claimed && `${claimed} self-marked`,
    ];
    return html`<td>
      ${done_at ? `Read${late ? " late" : ""}` : "Not read"}
      ${exercises > 0 && html`<small>${[marks, ...details].filter(Boolean).join(", ")}</small>`}
    </td>`;
  };
  const heading = (scope, words) => html`<th scope=${scope}><bdi>${words}</bdi></th>`;
  const row = ({ id, name, readings }) =>
    html`<tr key=${id}>${heading("row", name)}${readings.map(cell)}</tr>`;
  return html`<${Table} label="Progress by reading" class="standings">
    <thead><tr>${heading("col", "Learner")}${readings.map(({ title }) => heading("col", title))}</tr></thead>
    <tbody>${learners.map(row)}</tbody>
  <//>`;
}

function Section({
  book_id,
  book_title,
  title,
  page,
  label,
  learners_stuck,
  attempts,
  misses,
  questions,
  of,
}) {
  const counts = [
    attempts && `${misses} of ${count(attempts, "try", "tries")} missed`,
    questions && count(questions, "question"),
  ];
  return html`<li>
    <div>
      <a href=${addressOf(book_id, { page })}><bdi>${title}</bdi></a>
      <small><bdi>${book_title}</bdi>, p. ${label} · ${counts.filter(Boolean).join(" · ")}</small>
    </div>
    <span class="share">${learners_stuck} of ${of} stuck<${Bar} share=${learners_stuck / of} /></span>
  </li>`;
}
