// The book's pages under their tools. A PDF can also be read as text, for a phone or a screen reader.

import { api } from "../lib/api.js";
import { usePreference } from "../lib/preferences.js";
import { useUnfinished } from "../lib/unfinished.js";
import { html, useLayoutEffect, useRef, useState } from "../lib/view.js";
import { NoteDialog } from "../study/notes.js";
import { Icon, IconButton } from "../ui/icon.js";
import { FindBar, FindButton } from "./find-bar.js";
import { Pager } from "./pager.js";
import { PdfView } from "./pdf-view.js";
import { useSelection } from "./selection.js";
import { TextView } from "./text-view.js";

const ZOOMS = [0.6, 0.8, 1, 1.25, 1.5, 2, 3];
const TOO_NARROW_FOR_PRINT = "(max-width: 40rem)";

export function BookPane({ book, place, notes, onAskAbout }) {
  const [prefersText, setPrefersText] = usePreference("text", false);
  const [zoom, setZoom] = useState(1);
  const [note, setNote] = useUnfinished(`note ${book.id}`);
  const pane = useRef();
  const selected = useSelection(pane);
  const isPdf = book.format === "pdf";
  // A printed page that fits a phone is too small to read, so there a quote is shown in the page's text.
  const [forQuote, setForQuote] = useState(false);
  useLayoutEffect(() => {
    if (place.target.end && matchMedia(TOO_NARROW_FOR_PRINT).matches) setForQuote(true);
  }, [place.target]);
  const asText = prefersText || forQuote;
  const View = isPdf && !asText ? PdfView : TextView;

  const zoomBy = (steps) => {
    const next = ZOOMS[ZOOMS.indexOf(zoom) + steps];
    return { "aria-disabled": !next, onClick: () => setZoom(next ?? zoom) };
  };
  function switchView() {
    setPrefersText(!asText);
    setForQuote(false);
    if (place.target.page !== place.page) place.turnTo({ page: place.page });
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
    <${WayBack} book=${book} place=${place} />
    <${View} book=${book} place=${place} kept=${kept} zoom=${zoom} />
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

function WayBack({ book, place: { wayBack, readFrom, readFromHere } }) {
  // The buttons go once they are pressed, and the focus must not go with them.
  const leaving = (act) => (event) => {
    event.currentTarget.closest(".book-pane").querySelector(".pages").focus();
    act();
  };
  if (!wayBack) return null;
  return html`<div class="way-back" role="group" aria-label="Your place">
    <button onClick=${leaving(() => readFrom({ page: wayBack }))}>
      <${Icon} name="arrow-left" /><span>Back to page <bdi>${book.labels[wayBack - 1]}</bdi></span>
    </button>
    <button class="link" onClick=${leaving(readFromHere)}>Read from here</button>
  </div>`;
}
