import { html, useEffect, useMemo, useRef, useState } from "../lib/view.js";
import { IconButton } from "../ui/icon.js";
import { Empty } from "../ui/notices.js";
import { nested } from "./sections.js";

const contains = (section, id) => section.id === id || section.parts.some((part) => contains(part, id));

/** Without `onLearn`, no lesson is offered. */
export function Outline({ book, current, onChoose, onLearn }) {
  const sections = useMemo(() => nested(book.outline), [book]);
  const pane = useRef();
  useEffect(() => {
    pane.current.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [current?.id]);

  return html`<nav ref=${pane} class="outline" aria-label="Contents">
    ${
      sections.length
        ? html`<h2 class="eyebrow">Contents</h2>
          <${Entries} sections=${sections} labels=${book.labels} currentId=${current?.id}
            onChoose=${onChoose} onLearn=${onLearn} />`
        : html`<${Empty} icon="list" title="No contents"><p>This book has no chapters to list.</p><//>`
    }
  </nav>`;
}

function Entries({ sections, ...shared }) {
  return html`<ol>
    ${sections.map((section) => html`<${Entry} key=${section.id} section=${section} ...${shared} />`)}
  </ol>`;
}

/** It is open while the learner reads within it, unless they have opened or closed it themselves. */
function Entry({ section, ...shared }) {
  const { labels, currentId, onChoose, onLearn } = shared;
  const [toggled, setToggled] = useState(null);
  const open = toggled ?? contains(section, currentId);
  return html`<li>
    <div class="entry">
      ${
        section.parts.length > 0 &&
        html`<${IconButton} icon=${open ? "chevron-down" : "chevron-right"} label="Parts of ${section.title}"
        aria-expanded=${open} onClick=${() => setToggled(!open)} />`
      }
      <button class="entry-link" aria-current=${section.id === currentId} onClick=${() => onChoose(section)}>
        <span dir="auto">${section.title}</span>
        <small><span class="unseen">page </span>${labels[section.first_page - 1]}</small>
      </button>
      ${
        onLearn &&
        html`<button class="learn" aria-label="Learn ${section.title}"
          onClick=${() => onLearn({ section: section.id })}>Learn</button>`
      }
    </div>
    ${open && section.parts.length > 0 && html`<${Entries} sections=${section.parts} ...${shared} />`}
  </li>`;
}
