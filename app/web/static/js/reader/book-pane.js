// The book's pages under their tools. A PDF can also be read as text, for a phone or a screen reader.

import { api } from "../lib/api.js";
import { useEvent } from "../lib/hooks.js";
import { usePreference } from "../lib/preferences.js";
import { html, useRef, useState } from "../lib/view.js";
import { NoteDialog } from "../study/notes.js";
import { useDialog } from "../ui/dialog.js";
import { Icon, IconButton } from "../ui/icon.js";
import { PdfView } from "./pdf-view.js";
import { TextView } from "./text-view.js";

const ZOOMS = [0.6, 0.8, 1, 1.25, 1.5, 2, 3];
const MAX_SELECTION_CHARS = 4000;
const LEAD_CHARS = 60;

export function BookPane({ book, place, notes, onAskAbout }) {
  const [prefersText, setPrefersText] = usePreference("text", false);
  const [zoom, setZoom] = useState(1);
  const [dialog, open] = useDialog(notes.reload);
  const pane = useRef();
  const selected = useSelection(pane);
  const isPdf = book.format === "pdf";
  const View = isPdf && !prefersText ? PdfView : TextView;

  const zoomBy = (steps) => {
    const next = ZOOMS[ZOOMS.indexOf(zoom) + steps];
    return { "aria-disabled": !next, onClick: () => setZoom(next ?? zoom) };
  };
  function switchView() {
    setPrefersText(!prefersText);
    place.goTo(place.target.page === place.page ? place.target : { page: place.page });
  }
  function ask() {
    getSelection().removeAllRanges();
    onAskAbout(selected);
  }
  function highlight() {
    const onSave = (text) => api.post(`/books/${book.id}/notes`, { selection: selected, text });
    getSelection().removeAllRanges();
    open(NoteDialog, { words: selected.text, onSave });
  }
  const kept = (notes.value ?? []).flatMap(({ citations }) => citations).filter(({ end }) => end);
  const keepSelection = (event) => event.preventDefault();
  return html`<section ref=${pane} class="book-pane" aria-label="Book">
    <div class="book-tools">
      <${Pager} book=${book} place=${place} />
      <div>
        <${IconButton} icon="zoom-out" label="Smaller" ...${zoomBy(-1)} />
        <${IconButton} icon="zoom-in" label="Larger" ...${zoomBy(1)} />
        ${
          isPdf &&
          html`<${IconButton} icon="letter-text" label="Show as text" aria-pressed=${prefersText}
          onClick=${switchView} />`
        }
      </div>
    </div>
    <${View} book=${book} place=${place} kept=${kept} zoom=${zoom} />
    ${
      selected &&
      html`<div class="ask-about" onMouseDown=${keepSelection}>
        <button class="primary" onClick=${ask}><${Icon} name="text-quote" />Ask about this</button>
        <button onClick=${highlight}><${Icon} name="pencil" />Highlight</button>
      </div>`
    }
    ${dialog}
  </section>`;
}

/** Takes the number printed on a page, or failing that a position in the file. */
function Pager({ book, place: { page, goTo } }) {
  const label = book.labels[page - 1];
  const [typed, setTyped] = useState(null);
  function jump(event) {
    event.preventDefault();
    const wanted = (typed ?? label).trim().toLowerCase();
    const found =
      book.labels.findIndex((label) => label.toLowerCase() === wanted) + 1 || Number.parseInt(wanted);
    if (found) goTo({ page: found });
    setTyped(null);
  }
  return html`<form class="pager" onSubmit=${jump}>
    <${IconButton} icon="chevron-left" label="Previous page" aria-disabled=${page === 1}
      onClick=${() => goTo({ page: page - 1 })} />
    <input aria-label="Page" value=${typed ?? label} enterkeyhint="go"
      onFocus=${(event) => event.target.select()} onInput=${(event) => setTyped(event.target.value)}
      onBlur=${() => setTyped(null)} />
    <span class="muted">${label === String(page) ? `of ${book.pages}` : `(${page} of ${book.pages})`}</span>
    <${IconButton} icon="chevron-right" label="Next page" aria-disabled=${page === book.pages}
      onClick=${() => goTo({ page: page + 1 })} />
  </form>`;
}

/** The `text` that is selected on the pane's pages, the `page` where it begins, and the words `before` it. */
function useSelection(pane) {
  const [selected, setSelected] = useState(null);
  useEvent(document, "selectionchange", () => {
    const selection = getSelection();
    const text = [...String(selection).replace(/\s+/g, " ").trim()].slice(0, MAX_SELECTION_CHARS).join("");
    const pages = text ? [...pane.current.querySelectorAll("[data-page]")] : [];
    const first = pages.find((page) => selection.containsNode(page, true));
    const page = Number(first?.dataset.page);
    setSelected(first ? { text, page, before: wordsBefore(selection, first) } : null);
  });
  return selected;
}

function wordsBefore(selection, page) {
  const { startContainer, startOffset } = selection.getRangeAt(0);
  const lead = new Range();
  lead.setStart(page, 0);
  lead.setEnd(startContainer, startOffset);
  return [...String(lead)].slice(-LEAD_CHARS).join("");
}
