// The book's pages under their tools. A PDF can also be read as text, for a phone or a screen reader.

import { api } from "../lib/api.js";
import { usePreference } from "../lib/preferences.js";
import { useUnfinished } from "../lib/unfinished.js";
import { html, useLayoutEffect, useRef, useState } from "../lib/view.js";
import { NoteDialog } from "../study/notes.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Notice } from "../ui/notices.js";
import { FindBar, FindButton } from "./find-bar.js";
import { Pager, endOf } from "./pager.js";
import { PdfView } from "./pdf-view.js";
import { useSelection } from "./selection.js";
import { TextView } from "./text-view.js";
import { WayBack } from "./way-back.js";

const ZOOMS = [0.6, 0.8, 1, 1.25, 1.5, 2, 3];
const TOO_NARROW_FOR_PRINT = "(max-width: 40rem)";

export function BookPane({ book, place, notes, spoken, onAskAbout }) {
  const [prefersText, setPrefersText] = usePreference("text", false);
  const [zoom, setZoom] = useState(1);
  const [note, setNote] = useUnfinished(`note ${book.id}`);
  const pane = useRef();
  const selected = useSelection(pane);
  const isPdf = book.format === "pdf";
  // A printed page that fits a phone is too small to read, so there a quote is shown in the page's text.
  const [forQuote, setForQuote] = useState(false);
  const { target } = place;
  const reached = useRef(null);
  useLayoutEffect(() => {
    if (reached.current === target) return;
    if (target.end && !forQuote && matchMedia(TOO_NARROW_FOR_PRINT).matches) return setForQuote(true);
    reached.current = target;
    if (target.takesFocus) pane.current.querySelector(".pages").focus({ preventScroll: true });
    // If it has gone, or is behind another pane, the focus stays on the pages.
    target.focused?.focus({ preventScroll: true });
  }, [target, forQuote]);
  const arrival = [`Page ${book.labels[target.page - 1]}`, target.section?.title].filter(Boolean).join(", ");
  const asText = prefersText || forQuote;
  const View = isPdf && !asText ? PdfView : TextView;

  const zoomBy = (steps) => {
    const next = ZOOMS[ZOOMS.indexOf(zoom) + steps];
    return { "aria-disabled": !next, onClick: () => setZoom(next ?? zoom) };
  };
  function switchView() {
    setPrefersText(!asText);
    setForQuote(false);
    if (target.page !== place.page) place.turnTo({ page: place.page });
  }
  function ask() {
    getSelection().removeAllRanges();
    onAskAbout(selected);
  }
  function highlight() {
    getSelection().removeAllRanges();
    setNote({ selection: selected, text: "" });
  }
  function closeNote() {
    setNote(null);
    notes.reload();
  }
  const kept = (notes.value ?? []).flatMap(({ citations }) => citations).filter(({ end }) => end);
  const keepSelection = (event) => event.preventDefault();
  return html`<section ref=${pane} class="book-pane" aria-label="Book">
    <div class="book-tools">
      <${Pager} book=${book} place=${place} />
      <div>
        <${FindButton} selected=${selected} />
        <${IconButton} icon="zoom-out" label="Smaller" ...${zoomBy(-1)} />
        <${IconButton} icon="zoom-in" label="Larger" ...${zoomBy(1)} />
        ${
          isPdf &&
          html`<${IconButton} icon="letter-text" label="Show as text" aria-pressed=${asText}
          onClick=${switchView} />`
        }
      </div>
    </div>
    <${FindBar} book=${book} />
    <p class="unseen" aria-live="polite">${arrival}</p>
    <${WayBack} book=${book} place=${place} />
    ${
      target.isPastTheEnd &&
      place.page === target.page &&
      html`<${Notice} tone="warning" role="alert"><p>The link is to a page that is not there. ${endOf(book)}</p><//>`
    }
    <${View} book=${book} place=${place} kept=${kept} spoken=${spoken} zoom=${zoom} />
    ${
      selected &&
      html`<div class="ask-about" onMouseDown=${keepSelection}>
        <button class="primary" onClick=${ask}><${Icon} name="text-quote" />Ask about this</button>
        <button onClick=${highlight}><${Icon} name="pencil" />Highlight</button>
      </div>`
    }
    ${
      note &&
      html`<div onInput=${({ target }) => setNote({ ...note, text: target.value })}>
        <${NoteDialog} selection=${note.selection} text=${note.text} onClose=${closeNote}
          onSave=${(text) => api.post(`/books/${book.id}/notes`, { ...note, text })} />
      </div>`
    }
  </section>`;
}
