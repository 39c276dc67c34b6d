import { html } from "../lib/view.js";
import { Time } from "../ui/figures.js";
import { Card } from "../ui/shell.js";
import { stepOf } from "./lessons.js";

const MOST_SHOWN = 3;

/** The latest of `conversations`, which may each have a `book_title`. `onResume` gets one of them. */
export function Unfinished({ conversations = [], onResume }) {
  if (!conversations.length) return null;
  const row = (conversation) => {
    const { id, lesson, book_title, last_asked_at } = conversation;
    return html`<li key=${id}>
      <div>
        <strong><bdi>${lesson.title}</bdi></strong>
        <small>
          ${book_title && html`<bdi>${book_title}</bdi> · `}${stepOf(lesson)} · <${Time} of=${last_asked_at} />
        </small>
      </div>
      <button aria-label="Resume ${lesson.title}" onClick=${() => onResume(conversation)}>Resume</button>
    </li>`;
  };
  return html`<${Card} title="Lessons to finish" class="unfinished">
    <ul class="rows">${conversations.slice(0, MOST_SHOWN).map(row)}</ul>
  <//>`;
}
