// What to do today for an exam, and the form that gives its date and chapters.

import { api } from "../lib/api.js";
import { count, day } from "../lib/format.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { ChapterChecklist, tickedIn } from "../tutor/chapters.js";
import { WRITING } from "../tutor/exercise.js";
import { writeRound } from "../tutor/practice.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { Bar } from "../ui/figures.js";
import { Field } from "../ui/forms.js";
import { Failure, Loaded, Working } from "../ui/notices.js";
import { Card } from "../ui/shell.js";
import { startOf } from "./lessons.js";

const NONE_DUE = "Nothing is waiting for review any more.";

/** Where the learner is, which may be another day than where the server is. */
function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

const pathOf = (book) => `/books/${book.id}/plan`;

const loadPlan = (book) =>
  api
    .get(pathOf(book), { today: today() })
    .catch((error) => (error.status === 404 ? null : Promise.reject(error)));

/** `onRound` gets exercises to go through. Without `onLearn`, what is to be learnt is offered to read. */
export function Plan({ book, ...handlers }) {
  const loaded = useLoad(() => loadPlan(book), []);
  const plan = loaded.value;
  const [dialog, open] = useDialog();
  const edit = html`<button onClick=${() => open(PlanDialog, { book, plan, onSaved: loaded.set })}>
    ${plan ? "Change" : "Make a plan"}
  </button>`;
  const lead = plan ? whenIs(plan) : "Give its date, and see what to do each day.";
  return html`<${Card} title=${plan ? "Today" : "An exam coming?"} lead=${lead} class="plan"
    actions=${plan !== undefined && edit}>
    <${Loaded} from=${loaded} placeholder=${null}>
      ${() => plan && html`<${Today} book=${book} plan=${plan} ...${handlers} />`}
    <//>
    ${dialog}
  <//>`;
}

function whenIs({ exam_on, days_left }) {
  const date = day(exam_on, "UTC");
  if (days_left > 0) return `${count(days_left, "day")} to your exam, on ${date}`;
  return days_left ? `Your exam was on ${date}` : "Your exam is today";
}

function Today({ book, plan: { mastered, of, today: items, note }, ...handlers }) {
  return html`
    ${of > 0 && html`<div class="standing"><small>${mastered} of ${of} mastered</small><${Bar} share=${mastered / of} /></div>`}
    ${
      items.length > 0 &&
      html`<ol class="rows" aria-label="To do today">
        ${items.map((item) => html`<${Item} key="${item.do} ${item.section} ${item.pages}" book=${book} item=${item} ...${handlers} />`)}
      </ol>`
    }
    ${note && html`<p class="muted">${note}</p>`}
  `;
}

function Item({ book, item, onLearn, onRound, onCite }) {
  const { busy, error, run } = useAction();
  const scope = item.section ? { section: item.section } : { pages: item.pages };
  const [verb, act] = {
    learn: onLearn ? ["Learn", () => onLearn(scope)] : ["Read", () => onCite(startOf(book, scope))],
    practise: ["Practise", async () => onRound(await writeRound(book, scope, "mixed"))],
    review: ["Review", async () => onRound(await loadDue(book))],
  }[item.do];
  return html`<li>
    <div>
      <strong><bdi>${item.title}</bdi></strong>
      <small>${item.minutes} min · ${item.why}</small>
      ${item.do === "practise" && html`<${Working} when=${busy}>${WRITING}<//>`}
      <${Failure} error=${error} />
    </div>
    <button class="learn" aria-label="${verb} ${item.title}" aria-disabled=${busy} onClick=${() => run(act)}>
      ${verb}
    </button>
  </li>`;
}

async function loadDue(book) {
  const exercises = await api.get("/practice", { book_id: book.id, due: true });
  if (!exercises.length) throw new Error(NONE_DUE);
  return { exercises };
}

function PlanDialog({ book, plan, onSaved, onClose }) {
  const dropping = useAction();
  const save = ({ exam_on }, form) =>
    api.put(`${pathOf(book)}?today=${today()}`, { exam_on, sections: tickedIn(form) }).then(onSaved);
  async function drop() {
    await api.delete(pathOf(book));
    onSaved(null);
    onClose();
  }
  return html`<${FormDialog} title="Plan for an exam" submit="Save" onSubmit=${save} onClose=${onClose}>
    <${Field} label="The exam’s date" name="exam_on" type="date" min=${today()} defaultValue=${plan?.exam_on} />
    <${ChapterChecklist} outline=${book.outline} ticked=${plan?.sections} />
    ${plan && html`<div><button type="button" class="link" onClick=${() => dropping.run(drop)}>Drop this plan</button></div>`}
    <${Failure} error=${dropping.error} />
  <//>`;
}
