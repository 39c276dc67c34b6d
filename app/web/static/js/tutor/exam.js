// A mock exam: all its questions at once, each answer saved as it is given, and no marks until it is handed in.

import { api } from "../lib/api.js";
import { count, listed } from "../lib/format.js";
import { useAction, useFocus, useLoad } from "../lib/hooks.js";
import { deliver, saveSoon, unsentUnder, useOutbox } from "../lib/outbox.js";
import { html, useRef, useState } from "../lib/view.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { Failure, Loading, Notice, Working } from "../ui/notices.js";
import { Asked, Dispute, Feedback } from "./exercise.js";

const CHANGED_ELSEWHERE =
  "Some answers were changed in another tab or on another device. Look them over, then hand in again.";

const pathOf = (id) => `/exams/${encodeURIComponent(id)}`;
const replyPath = (id, place) => `${pathOf(id)}/replies/${place + 1}`;

/** With its `replies`: for each question the latest, whether the server has it yet or not. */
async function loadExam(id) {
  const unsent = unsentUnder(pathOf(id));
  const exam = await api.get(pathOf(id));
  const latest = (saved, place) =>
    (!exam.finished_at && unsent(replyPath(id, place), saved.replied_at)) || saved;
  return { ...exam, replies: exam.questions.map((saved, place) => latest(saved, place).reply ?? "") };
}

export function Exam({ id, onCite, onEnd }) {
  const { value: exam, error, reload, set } = useLoad(() => loadExam(id), [id]);
  if (exam?.finished_at)
    return html`<${Marks} exam=${exam} onChange=${set} onCite=${onCite} onEnd=${onEnd} />`;
  return html`
    <header>
      <h2>${exam ? count(exam.questions.length, "question") : "Mock exam"}</h2>
      <button class="link" onClick=${onEnd}>Leave</button>
    </header>
    <${Failure} error=${error} onRetry=${reload} />
    ${exam?.notes.map((note) => html`<${Notice}><p>${note}</p><//>`)}
    ${exam ? html`<${Paper} exam=${exam} onLoad=${set} />` : !error && html`<${Loading} />`}
  `;
}

/** It is no form, so that Enter in an answer's box cannot hand it in. */
function Paper({ exam: { id, questions, replies: loaded }, onLoad }) {
  const [replies, setReplies] = useState(loaded);
  const { isWaiting, isStalled, refusal } = useOutbox(pathOf(id));
  const { busy, error, run } = useAction();
  const [dialog, open] = useDialog();

  function reply(place, reply) {
    setReplies((replies) => replies.with(place, reply));
    saveSoon(replyPath(id, place), { reply });
  }
  /** What is marked is what is on the screen, so that must first be brought up to date. */
  async function handIn({ withBlanks }) {
    const latest = await loadExam(id);
    if (latest.finished_at) return onLoad(latest);
    if (latest.replies.some((reply, place) => reply !== replies[place])) {
      setReplies(latest.replies);
      throw new Error(CHANGED_ELSEWHERE);
    }
    const blanks = replies.flatMap((reply, place) => (reply.trim() ? [] : place + 1));
    if (blanks.length && !withBlanks) {
      return open(BlanksDialog, { blanks, onConfirm: () => run(() => handIn({ withBlanks: true })) });
    }
    const handedInAlready = (error) => (error.status === 409 ? api.get(pathOf(id)) : Promise.reject(error));
    onLoad(await api.post(`${pathOf(id)}/replies`, { replies }).catch(handedInAlready));
    deliver();
  }
  const stalled = html`<${Notice} tone="warning">
    <p>Your latest answers are kept in this browser, and will be sent when the connection is back.</p>
  <//>`;
  return html`
    <div class="paper-state" role="status">${refusal ? html`<${Failure} error=${refusal} />` : isStalled && stalled}</div>
    <div class="form" inert=${busy}>
      ${questions.map(
        (question, place) => html`<${Question} ...${question} place=${place} reply=${replies[place]}
          onReply=${(given) => reply(place, given)} />`,
      )}
    </div>
    <${Failure} error=${error} />
    <${Working} when=${busy}>Marking your answers. Each takes a second or so.<//>
    <div class="paper-end">
      <small>${!refusal && (isWaiting ? "Saving…" : "Your answers are saved.")}</small>
      <button class="primary" aria-disabled=${busy} onClick=${() => run(() => handIn({ withBlanks: false }))}>
        Hand in
      </button>
    </div>
    ${dialog}
  `;
}

function Question({ place, marking, onCite, onVerdict, ...asked }) {
  function moveOn(event) {
    if (event.key !== "Enter" || event.isComposing || event.target.matches("textarea")) return;
    event.preventDefault();
    event.currentTarget.nextElementSibling?.querySelector("input, textarea").focus();
  }
  return html`<div class="card exercise" onKeyDown=${marking ? undefined : moveOn}>
    <span class="eyebrow">Question ${place + 1}</span>
    <${Asked} ...${asked} isOver=${Boolean(marking)} />
    ${marking && html`<${Marked} ...${asked} marking=${marking} onCite=${onCite} onVerdict=${onVerdict} />`}
  </div>`;
}

function Marked({ marking, reply, options, onCite, onVerdict }) {
  const { error, run } = useAction();
  const outcome = useRef();
  // The button goes once it is pressed, and the focus must not go with it.
  const overrule = (verdict) => run(() => onVerdict(verdict).then(() => outcome.current.focus()));
  return html`
    <div ref=${outcome} class="outcome" tabindex="-1"><${Feedback} ...${marking} onCite=${onCite} /></div>
    <${Failure} error=${error} />
    <div class="buttons">
      <${Dispute} verdict=${marking.verdict} reply=${reply} options=${options} onVerdict=${overrule} />
    </div>
  `;
}

function BlanksDialog({ blanks, onConfirm, onClose }) {
  const which = blanks.length > 1 ? `Questions ${listed(blanks.map(String))} have` : `Question ${blanks} has`;
  return html`<${FormDialog} title="Hand in with ${count(blanks.length, "blank")}?" submit="Hand in anyway"
    onSubmit=${async () => void onConfirm()} onClose=${onClose}>
    <p>${which} no answer. You cannot change your answers once you have handed them in.</p>
  <//>`;
}

function Marks({ exam: { id, score, out_of, unmarked, self_marked, questions }, onChange, onCite, onEnd }) {
  const overrule = (place, verdict) =>
    api.put(`${pathOf(id)}/questions/${place + 1}/verdict`, { verdict }).then(onChange);
  const heading = useFocus({ preventScroll: false });
  const parts = [...new Set(questions.map(({ part }) => part))].map((title) => {
    const verdicts = questions.filter(({ part }) => part === title).map(({ marking }) => marking.verdict);
    const tally = (wanted) => verdicts.filter((verdict) => verdict === wanted).length;
    const marked = verdicts.length - tally("unmarked");
    const outcome = [
      marked && `${tally("right")} of ${marked} right`,
      tally("unmarked") && `${tally("unmarked")} not marked`,
    ];
    return html`<li><div><bdi>${title}</bdi></div>${outcome.filter(Boolean).join(", ")}</li>`;
  });
  return html`
    <div class="card">
      <h2 ref=${heading} tabindex="-1">${out_of ? `You scored ${score} of ${out_of}` : "There is no score"}</h2>
      ${
        unmarked > 0 &&
        html`<p>${count(unmarked, "answer")} could not be checked, and ${unmarked > 1 ? "count" : "counts"} as
          neither right nor wrong. Compare what you wrote with the book’s words below.</p>`
      }
      ${self_marked > 0 && html`<p>You marked ${count(self_marked, "answer")} yourself.</p>`}
      ${parts.length > 1 && html`<ul class="rows">${parts}</ul>`}
      <p class="muted">These questions are now in your practice, and those that you missed come back first.</p>
      <button class="primary" onClick=${onEnd}>Done</button>
    </div>
    ${questions.map(
      (question, place) => html`<${Question} ...${question} place=${place} onCite=${onCite}
      onVerdict=${(verdict) => overrule(place, verdict)} />`,
    )}
  `;
}
