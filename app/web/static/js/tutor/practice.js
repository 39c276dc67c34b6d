// New exercises on a scope, those of the learner's deck that are waiting, or a mock exam.

import { api } from "../lib/api.js";
import { count, relative } from "../lib/format.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { remember } from "../lib/router.js";
import { html, useEffect, useState } from "../lib/view.js";
import { Select } from "../ui/forms.js";
import { Failure, Loaded, Notice, Working } from "../ui/notices.js";
import { Exam } from "./exam.js";
import { Exams } from "./exams.js";
import { KINDS, WRITING } from "./exercise.js";
import { Round } from "./round.js";
import { ScopePicker } from "./scope.js";

export async function writeRound(book, scope, kind) {
  const round = await api.post(`/books/${book.id}/practice`, { scope, kind });
  if (!round.exercises.length) throw new Error(round.notes.join(" "));
  return round;
}

export function Practice({ book, scope, firstExamId, isShown, onCite }) {
  const [round, setRound] = useState(null);
  const [examId, setExamId] = useState(firstExamId);
  function openExam(id) {
    setExamId(id);
    remember({ exam: id });
  }
  return html`<div class="panel practice">
    ${round && html`<${Round} ...${round} onCite=${onCite} onEnd=${() => setRound(null)} />`}
    ${examId && html`<${Exam} id=${examId} onCite=${onCite} onEnd=${() => openExam(null)} />`}
    ${
      !(round || examId) &&
      html`<${Start} book=${book} scope=${scope} isShown=${isShown} onRound=${setRound} />
        <${Exams} book=${book} onOpen=${openExam} />`
    }
  </div>`;
}

function Start({ book, scope, isShown, onRound }) {
  const deck = useLoad(() => api.get("/practice", { book_id: book.id }), []);
  // Lessons and quizzes change the deck from other tabs.
  useEffect(() => {
    if (isShown) deck.reload();
  }, [isShown]);
  const [kind, setKind] = useState("mixed");
  const setting = useAction();
  const set = () => writeRound(book, scope.value, kind).then(onRound);
  return html`
    <${Loaded} from=${deck} placeholder=${null}>
      ${(exercises) => exercises.length > 0 && html`<${Review} deck=${exercises} onRound=${onRound} />`}
    <//>
    <div class="card">
      <h2>Test yourself</h2>
      <p class="muted">Exercises ask about the main ideas. Those you miss come back sooner.</p>
      <${ScopePicker} scope=${scope} />
      <${Select} label="Kind" options=${KINDS} value=${kind} onChange=${setKind} />
      <${Failure} error=${setting.error} />
      <button class="primary" aria-disabled=${setting.busy} onClick=${() => setting.run(set)}>
        Start practice
      </button>
      <${Working} when=${setting.busy}>${WRITING}<//>
    </div>
  `;
}

function Review({ deck, onRound }) {
  const exercises = deck.filter(({ due_at }) => !due_at || Date.parse(due_at) <= Date.now());
  if (!exercises.length) {
    return html`<${Notice} tone="success">
      <p>You are up to date. The next review is ${relative(deck[0].due_at)}.</p>
    <//>`;
  }
  return html`<div class="card">
    <h2>${count(exercises.length, "exercise is", "exercises are")} waiting</h2>
    <button onClick=${() => onRound({ exercises, notes: [] })}>Review now</button>
  </div>`;
}
