// The book as a line of chapters, each with its sections, drawn by how well the learner knows them.

import { api } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { nested } from "../reader/sections.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";

const STATES = { not_started: "Not started", learning: "Learning", mastered: "Mastered" };

// A glossary or a list of exercises has no lesson, and would stay "not started" for ever.
const isOnMap = ({ steps, state }) => steps > 0 || state !== "not_started";

/** Without `onLearn`, no lesson is offered. */
export function BookMap({ book, chapter, onLearn, onCite }) {
  const loaded = useLoad(() => api.get(`/books/${book.id}/mastery`), []);
  return html`<${Card} title="Map of the book" class="map">
    <ul class="map-key" aria-label="Key to the map">
      ${Object.entries(STATES).map(([state, words]) => html`<li><${Pip} state=${state} />${words}</li>`)}
    </ul>
    <${Loaded} from=${loaded}>
      ${(
        rows,
      ) => html`<${Stops} topics=${nested(rows.filter(isOnMap))} book=${book} chapter=${chapter} onLearn=${onLearn}
        onCite=${onCite} />`}
    <//>
    <small>Right answers in lessons, quizzes and practice master a section. It stays mastered while you keep up
      with its reviews.</small>
  <//>`;
}

/** Empty, half full or ticked, so that it needs no colour. */
function Pip({ state }) {
  return html`<span class="pip ${state}">${state === "mastered" && html`<${Icon} name="check" />`}</span>`;
}

/** What lies above the chapters, such as a part, is only a heading. */
function Stops({ topics, ...shared }) {
  const stop = (topic) =>
    topic.parts.some(({ parts }) => parts.length)
      ? html`<li class="region">
          <h3 class="eyebrow" dir="auto">${topic.title}</h3><${Stops} topics=${topic.parts} ...${shared} />
        </li>`
      : html`<${Stop} key=${topic.section} topic=${topic} ...${shared} />`;
  return html`<ol>${topics.map(stop)}</ol>`;
}

/** The chapter that is being read begins open. */
function Stop({ topic, ...shared }) {
  const { book, chapter, onLearn, onCite } = shared;
  const { title, section, parts, steps, tried, known } = topic;
  const entry = book.outline.find(({ id }) => id === section);
  const [open, setOpen] = useState(Boolean(entry) && entry.id === chapter?.id);
  const scope = entry ? { section } : !book.outline.length && { pages: [1, book.pages] };
  const mastered = parts.filter(({ state }) => state === "mastered").length;
  const detail =
    tried > 0 && (parts.length ? `${mastered} of ${parts.length} mastered` : `${known} of ${tried} known`);
  return html`<li>
    <div class="stop">
      <${Pip} state=${topic.state} />
      <div>
        <button class="link" title="Show in the book" onClick=${() => onCite({ page: topic.page, section: entry })}>
          <bdi>${title}</bdi>
        </button>
        <small>${[STATES[topic.state], detail].filter(Boolean).join(" · ")}</small>
        ${
          !open &&
          html`<span class="pips" onClick=${() => setOpen(true)}>
            ${parts.map(({ state }) => html`<${Pip} state=${state} />`)}
          </span>`
        }
      </div>
      ${
        parts.length > 0 &&
        html`<${IconButton} icon=${open ? "chevron-down" : "chevron-right"} label="Sections of ${title}"
          aria-expanded=${open} onClick=${() => setOpen(!open)} />`
      }
      ${
        onLearn &&
        scope &&
        steps > 0 &&
        html`<button class="learn" aria-label="Learn ${title}" onClick=${() => onLearn(scope)}>Learn</button>`
      }
    </div>
    ${open && parts.length > 0 && html`<${Stops} topics=${parts} ...${shared} />`}
  </li>`;
}
