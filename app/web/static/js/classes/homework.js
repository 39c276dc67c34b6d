// A class as its learners see it.

import { api } from "../lib/api.js";
import { addressOf } from "../lib/books.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { OpenBook } from "../reader/open-book.js";
import { Round } from "../tutor/round.js";
import { Check } from "../ui/forms.js";
import { Failure, Loaded, Notice } from "../ui/notices.js";
import { Card } from "../ui/shell.js";
import { useHasModel } from "../ui/status.js";
import { describe } from "./books.js";
import { factsOf, useReadingsAndBooks } from "./readings.js";

export function Homework({ group }) {
  const loaded = useReadingsAndBooks(group);
  const hasModel = useHasModel();
  const hasLessons = (books, { book_id }) =>
    hasModel && books.some((book) => book.book_id === book_id && !book.guidance.hints_only);
  const row = ({ book_id, title, guidance }) => html`<li key=${book_id}>
    <div><a href="#/books/${book_id}"><bdi>${title}</bdi></a><small>${describe(guidance)}</small></div>
  </li>`;
  const ask = html`<a class="button" href="#/search?class=${group.id}">Search or ask them</a>`;
  return html`
    <${Loaded} from=${loaded}>
      ${([readings, books]) => html`
        ${readings.map(
          (reading) => html`<${Reading} key=${reading.id} group=${group} reading=${reading}
          hasLesson=${hasLessons(books, reading)} onChange=${loaded.reload} />`,
        )}
        ${!readings.length && html`<p class="nothing">Nothing has been set to read yet.</p>`}
        ${
          books.length > 0 &&
          html`<${Card} title="The class’s books" actions=${ask}><ul class="rows">${books.map(row)}</ul><//>`
        }
      `}
    <//>
    <${Notice}><p>${group.teachers_see}</p><//>
  `;
}

function Reading({ group, reading, hasLesson, onChange }) {
  const { id, book_id, first_page, last_page, due_at, done, exercises, answered } = reading;
  const { busy, error, run } = useAction();
  // The box shows what was saved, or is being saved.
  const [ticked, setTicked] = useState(done);
  async function save(done) {
    setTicked(done);
    try {
      await api.put(`${group.address}/readings/${id}/done`, { done });
    } catch (error) {
      setTicked(!done);
      throw error;
    }
    onChange();
  }
  const mark = (event) => (busy ? event.preventDefault() : run(() => save(!ticked)));
  const start = addressOf(book_id, { page: first_page, section: reading.section });
  const isLate = due_at && Date.parse(due_at) < Date.now() && !(done && answered === exercises);
  return html`<${Card} title=${reading.title} lead=${factsOf(reading)} actions=${
    isLate && html`<span class="tag error">Overdue</span>`
  }>
    ${reading.note && html`<p class="typed" dir="auto">${reading.note}</p>`}
    <div class="buttons">
      <a class="button primary" href=${start}>Read</a>
      ${hasLesson && html`<a class="button" href="${start}&pane=tutor&learn=${first_page}-${last_page}">Learn</a>`}
      ${
        exercises > 0 &&
        html`<a class="button"
          href="#${group.address}/readings/${id}">Practise: ${answered} of ${exercises} done</a>`
      }
    </div>
    <${Check} label="I have read this" checked=${ticked} onClick=${mark} />
    <${Failure} error=${error} />
  <//>`;
}

/** It goes on from where the learner left off, and begins again once all have been tried. */
export function ReadingPractice({ group, readingId }) {
  const loaded = useLoad(() => api.post(`${group.address}/readings/${readingId}/practice`), []);
  return html`<${Loaded} from=${loaded}>
    ${({ exercises }) => {
      const untried = exercises.filter(({ attempts }) => !attempts);
      const book = { id: exercises[0]?.book_id, labels: [] };
      return html`<div class="practice"><${OpenBook.Provider} value=${book}>
        <${Round} exercises=${untried.length ? untried : exercises}
          onCite=${(citation) => location.assign(addressOf(book.id, citation))}
          onEnd=${() => location.assign(`#${group.address}`)} />
      <//></div>`;
    }}
  <//>`;
}
