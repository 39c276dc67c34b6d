// What a learner keeps of a book, and takes away from it.

import { request, url } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { chaptersOf } from "../reader/sections.js";
import { Quoted } from "../tutor/quoted.js";
import { Quotes } from "../tutor/quotes.js";
import { useDownload } from "../ui/download.js";
import { Choice, Select } from "../ui/forms.js";
import { Failure, Loaded, Notice } from "../ui/notices.js";
import { Notes } from "./notes.js";

const VIEWS = { notes: "Notes", guide: "Guide", glossary: "Glossary" };

export function Study({ book, notes, chapter, onCite }) {
  const chapters = chaptersOf(book.outline);
  const [view, setView] = useState("notes");
  const [section, setSection] = useState(chapter?.id ?? "");
  const { button, error } = useDownload();
  const { guide, ...withoutGuide } = VIEWS;
  const views = book.guidance.hints_only ? withoutGuide : VIEWS;
  const parts = [["", "The whole book"], ...chapters.map(({ id, title }) => [id, title])];
  const download = (label, suffix, parameters) =>
    button(label, url(`/books/${book.id}/export.${suffix}`, parameters), `${book.title}.${suffix}`);
  return html`<div class="panel study">
    <${Choice} label="View" options=${views} value=${view} onChange=${setView} />
    ${
      (view === "guide" || view === "glossary") &&
      html`<${Select} label="Of" options=${parts} value=${section} onChange=${setSection} />`
    }
    ${
      view === "notes"
        ? html`<${Notes} notes=${notes} onCite=${onCite} />`
        : html`<${Fetched} book=${book} view=${view} section=${section} onCite=${onCite} />`
    }
    <${Failure} error=${error} />
    <div class="buttons" role="group" aria-label="Export">
      ${download("Markdown", "md", { guide: view === "guide", section })}${download("Anki deck", "apkg")}
    </div>
  </div>`;
}

function Fetched({ book, view, section, onCite }) {
  const loaded = useLoad(async () => {
    const response = await request("GET", url(`/books/${book.id}/${view}`, { section }));
    return { rows: await response.json(), heldBack: response.headers.get("X-Held-Back") };
  }, [view, section]);
  const View = { guide: Guide, glossary: Glossary }[view];
  return html`<${Loaded} from=${loaded}>
    ${({ rows, heldBack }) => html`
      ${heldBack && html`<${Notice}><p>${heldBack}</p><//>`}
      ${rows.length > 0 && html`<${View} rows=${rows} onCite=${onCite} />`}
      ${!rows.length && !heldBack && html`<p class="nothing">This part offers nothing for a ${view}.</p>`}
    `}
  <//>`;
}

function Guide({ rows, onCite }) {
  return rows.map(
    ({ title, points, terms }) => html`<div class="part">
      <h2><bdi>${title}</bdi></h2>
      <${Quotes} citations=${points} shownAtFirst=${points.length} onCite=${onCite} />
      ${terms.length > 0 && html`<${Glossary} rows=${terms} onCite=${onCite} />`}
    </div>`,
  );
}

function Glossary({ rows, onCite }) {
  return html`<dl class="terms">
    ${rows.map(
      ({ term, meaning, citation }) => html`<div>
        <dt dir="auto">${term}</dt>
        <dd dir="auto">
          <${Quoted} citation=${{ quote: meaning, page: citation.page }} />${" "}
          <button class="page-mark" dir="ltr" title="Show in the book"
            onClick=${() => onCite(citation)}>p. ${citation.label}</button>
        </dd>
      </div>`,
    )}
  </dl>`;
}
