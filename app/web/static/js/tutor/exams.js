// A book's mock exams: those to go on with, the latest marks, and setting a new one.

import { api } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { Time } from "../ui/figures.js";
import { Field } from "../ui/forms.js";
import { Failure } from "../ui/notices.js";
import { ChapterChecklist, tickedIn } from "./chapters.js";
import { WRITING } from "./exercise.js";

const MARKED_SHOWN = 3;

/** `onOpen` gets an exam's id. */
export function Exams({ book, onOpen }) {
  const { value: exams = [], error, reload } = useLoad(() => api.get("/exams", { book_id: book.id }), []);
  const [dialog, open] = useDialog();
  const shown = [
    ...exams.filter((exam) => !exam.finished_at),
    ...exams.filter((exam) => exam.finished_at).slice(0, MARKED_SHOWN),
  ];
  const row = (exam) => html`<li key=${exam.id}>
    <div>${exam.finished_at ? outcomeOf(exam) : "Not handed in"}<small><${Time} of=${exam.created_at} /></small></div>
    <button onClick=${() => onOpen(exam.id)}>${exam.finished_at ? "Look back" : "Go on"}</button>
  </li>`;
  return html`<div class="card">
    <h2>Mock exam</h2>
    <p class="muted">Mixed questions on the chapters that you choose, marked when you hand them in.</p>
    <${Failure} error=${error} onRetry=${reload} />
    ${shown.length > 0 && html`<ul class="rows">${shown.map(row)}</ul>`}
    <button onClick=${() => open(ExamDialog, { book, onOpen })}>Set an exam</button>
    ${dialog}
  </div>`;
}

const outcomeOf = ({ score, out_of, unmarked }) =>
  [out_of && `${score} of ${out_of}`, unmarked && `${unmarked} not marked`].filter(Boolean).join(", ");

function ExamDialog({ book, onOpen, onClose }) {
  const set = ({ count }, form) =>
    api
      .post(`/books/${book.id}/exams`, { count: Number(count), sections: tickedIn(form) })
      .then(({ id }) => onOpen(id));
  return html`<${FormDialog} title="Set an exam" submit="Begin" working=${WRITING} onSubmit=${set}
    onClose=${onClose}>
    <${ChapterChecklist} outline=${book.outline} />
    <${Field} label="Questions" name="count" type="number" min="1" max="40" defaultValue="10" />
  <//>`;
}
