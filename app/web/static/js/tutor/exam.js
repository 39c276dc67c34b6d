// A mock exam: all its questions at once, and no marks until it is handed in.

import { api } from "../lib/api.js";
import { count } from "../lib/format.js";
import { useFocus, useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { chaptersOf } from "../reader/sections.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { Time } from "../ui/figures.js";
import { Check, Field, Form } from "../ui/forms.js";
import { Asked, Feedback } from "./exercise.js";

const PAST_SHOWN = 3;

export function Exams({ book, onExam }) {
  const past = useLoad(() => api.get("/exams", { book_id: book.id }), []);
  const [dialog, open] = useDialog();
  const row = (exam) => html`<li key=${exam.id}>
    <div>
      ${exam.finished_at ? `${exam.score} of ${exam.questions.length}` : "Not handed in"}
      <small><${Time} of=${exam.created_at} /></small>
    </div>
    <button onClick=${() => onExam(exam)}>${exam.finished_at ? "Look back" : "Go on"}</button>
  </li>`;
  return html`<div class="card">
    <h2>Mock exam</h2>
    <p class="muted">Mixed questions on the chapters that you choose, marked when you hand them in.</p>
    ${past.value?.length > 0 && html`<ul class="rows">${past.value.slice(0, PAST_SHOWN).map(row)}</ul>`}
    <button onClick=${() => open(ExamDialog, { book, onExam })}>Set an exam</button>
    ${dialog}
  </div>`;
}

function ExamDialog({ book, onExam, onClose }) {
  const chapters = chaptersOf(book.outline);
  const set = ({ count }, form) =>
    api
      .post(`/books/${book.id}/exams`, {
        count: Number(count),
        sections: new FormData(form).getAll("section").map(Number),
      })
      .then(onExam);
  return html`<${FormDialog} title="Set an exam" submit="Begin" onSubmit=${set} onClose=${onClose}>
    ${
      chapters.length > 0 &&
      html`<div class="checklist" role="group" aria-label="Chapters">
        ${chapters.map(({ id, title }) => html`<${Check} key=${id} name="section" value=${id} label=${title} />`)}
      </div>
      <small>With none ticked, it covers the whole book.</small>`
    }
    <${Field} label="Questions" name="count" type="number" min="1" max="40" defaultValue="10" />
  <//>`;
}

export function Exam({ exam: begun, onCite, onEnd }) {
  const [exam, setExam] = useState(begun);
  const [replies, setReplies] = useState(exam.questions.map(({ reply }) => reply ?? ""));
  const isOver = Boolean(exam.finished_at);
  const questions = exam.questions.map(
    (question, place) => html`<div class="card exercise">
      <span class="eyebrow">Question ${place + 1}</span>
      <${Asked} ...${question} reply=${replies[place]} isOver=${isOver}
        onReply=${(reply) => setReplies(replies.with(place, reply))} />
      ${isOver && html`<${Feedback} ...${question.marking} onCite=${onCite} />`}
    </div>`,
  );
  if (isOver) return html`<${Marks} exam=${exam} onEnd=${onEnd} />${questions}`;
  return html`
    <header>
      <h2>${count(questions.length, "question")}</h2>
      <button class="link" onClick=${onEnd}>Leave</button>
    </header>
    <${Form} submit="Hand in" onSubmit=${() => api.post(`/exams/${exam.id}/replies`, { replies }).then(setExam)}>
      ${questions}
    <//>
  `;
}

function Marks({ exam: { score, questions }, onEnd }) {
  const heading = useFocus({ preventScroll: false });
  const parts = [...new Set(questions.map(({ part }) => part))].map((title) => {
    const its = questions.filter(({ part }) => part === title);
    const right = its.filter(({ marking }) => marking.verdict === "right");
    return html`<li><div><bdi>${title}</bdi></div>${right.length} of ${its.length} right</li>`;
  });
  return html`<div class="card">
    <h2 ref=${heading} tabindex="-1">You scored ${score} of ${questions.length}</h2>
    ${parts.length > 1 && html`<ul class="rows">${parts}</ul>`}
    <p class="muted">These questions are now in your practice, and those that you missed come back first.</p>
    <button class="primary" onClick=${onEnd}>Done</button>
  </div>`;
}
