// A book, with its contents on one side and the tutor on the other. A phone shows one of them at a time.

import { scopeOfPages, startOf } from "../lessons/lessons.js";
import { api } from "../lib/api.js";
import { addressOf } from "../lib/books.js";
import { percent } from "../lib/format.js";
import { useFocus, useLoad, useTitle } from "../lib/hooks.js";
import { remember, useSteps } from "../lib/router.js";
import { html, useLayoutEffect, useState } from "../lib/view.js";
import { Player } from "../listening/player.js";
import { useBookNarration } from "../listening/sources.js";
import { useScope } from "../tutor/scope.js";
import { Tutor } from "../tutor/tutor.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Empty, Failure, Loaded } from "../ui/notices.js";
import { TutorStatus, useHasModel } from "../ui/status.js";
import { BookPane } from "./book-pane.js";
import { FindIn } from "./find.js";
import { OpenBook } from "./open-book.js";
import { Outline } from "./outline.js";
import { loadLastReadPage, usePlace } from "./place.js";
import { headingOf } from "./sections.js";
import { Warmth } from "./warmth.js";

const POLL_MS = 1500;
const ROOM_FOR_CONTENTS = "(min-width: 80rem)";
const PANES = {
  contents: ["Contents", "list"],
  book: ["Book", "book-open"],
  tutor: ["Tutor", "message-square"],
};

async function loadBook(id) {
  const book = await api.get(`/books/${id}`);
  if (!book.answerable) return book;
  const [outline, pages, lastReadPage, guidance] = await Promise.all([
    api.get(`/books/${id}/outline`),
    api.get(`/books/${id}/pages`),
    loadLastReadPage(id),
    api.get(`/books/${id}/guidance`),
  ]);
  return { ...book, outline, labels: pages.map((page) => page.label), lastReadPage, guidance };
}

export function ReaderPage({ bookId, query }) {
  const loaded = useLoad(
    () => loadBook(bookId),
    [bookId],
    (book) => !book.answerable && !book.error && POLL_MS,
  );
  useTitle(loaded.value?.title ?? "Book");
  if (loaded.value?.answerable) {
    return html`<${OpenBook.Provider} value=${loaded.value}><${Reader} book=${loaded.value} query=${query} /><//>`;
  }
  return html`<div class="reader">
    <${ReaderBar} title=${loaded.value?.title ?? "Book"} />
    <main class="page narrow"><${WhyNotOpen} loaded=${loaded} /></main>
  </div>`;
}

function WhyNotOpen({ loaded }) {
  if (loaded.error?.status === 404) {
    return html`<${Empty} icon="library" title="This book is not on your shelf">
      <p>It may have been removed, or kept for other learners.</p>
      <a class="button" href="#/">Go to the shelf</a>
    <//>`;
  }
  return html`<${Loaded} from=${loaded}>
    ${(book) =>
      book.error
        ? html`<${Failure} error=${new Error(book.error)} />`
        : html`<${Empty} icon="book-open" title="This book is being prepared">
            <p>It opens by itself when it is ready. So far: ${percent(book.progress)}.</p>
          <//>`}
  <//>`;
}

function ReaderBar({ title, tools, children }) {
  return html`<header class="reader-bar">
    <a class="icon-button" href="#/" aria-label="Back to the shelf" title="Back to the shelf">
      <${Icon} name="arrow-left" />
    </a>
    ${tools}
    <h1 ref=${useFocus()} tabindex="-1"><bdi>${title}</bdi></h1>
    ${children}
  </header>`;
}

function Skip({ to, children }) {
  return html`<button class="skip" onClick=${() => document.querySelector(to).focus()}>${children}</button>`;
}

/** The address may ask for a lesson on a run of pages, as `learn=5-9`, or on the `section` that has them. */
function linkedLesson(book, section, { learn = "" }) {
  const [first, last] = learn.split("-").map(Number);
  const arePages = [first, last].every((page) => page - 1 in book.labels) && first <= last;
  if (!arePages || book.guidance.hints_only) return null;
  return section ? { section: section.id } : scopeOfPages(book, first, last);
}

function Reader({ book, query }) {
  const [page, start, end] = [query.page, query.start, query.end].map((typed) => Number.parseInt(typed) || 0);
  // An old link's section may have another id, in a book that has been read again.
  const section = book.outline.find((each) => `${each.id}` === query.section && each.first_page === page);
  const place = usePlace(book, { page, start, end, section });
  const notes = useLoad(() => api.get(`/books/${book.id}/notes`), []);
  const scope = useScope(book, place);
  const narration = useBookNarration(book, place);
  const [pane, setPane] = useState(query.exam || query.pane === "tutor" ? "tutor" : "book");
  useLayoutEffect(() => remember({ pane: pane === "tutor" && pane, learn: null }), [pane]);
  const [withContents, setWithContents] = useState(
    book.outline.length > 0 && matchMedia(ROOM_FOR_CONTENTS).matches,
  );
  const [selection, setSelection] = useState(null);
  const [lessonScope, setLessonScope] = useState(() => linkedLesson(book, section, query));
  const hasLessons = useHasModel() && !book.guidance.hints_only;

  const takeStep = useSteps(
    () => ({ view: place.view(), pane }),
    ({ view, pane }) => {
      place.glanceAt(view);
      setPane(pane);
    },
  );
  function show(target) {
    if (target.book_id && target.book_id !== book.id)
      return location.assign(addressOf(target.book_id, target));
    takeStep();
    place.glanceAt({ ...target, takesFocus: true });
    setPane("book");
  }
  function readSection(section) {
    place.readFrom({ ...headingOf(section), takesFocus: true });
    setPane("book");
  }
  function askAbout(selected) {
    setSelection(selected);
    setPane("tutor");
  }
  function learn(scope) {
    // A copy, so that asking for the same lesson again is a change.
    setLessonScope({ ...scope });
    place.glanceAt(startOf(book, scope));
    setPane("tutor");
  }
  const onLearn = hasLessons ? learn : null;

  const toggle = html`<${IconButton} icon="list" label="Contents" class="contents-toggle"
    aria-expanded=${withContents} onClick=${() => setWithContents(!withContents)} />`;
  return html`<div class="reader">
    <${ReaderBar} title=${book.title} tools=${toggle}>
      <${Skip} to=".pages">Skip to the book<//>
      <${Skip} to=".tutor [aria-selected=true]">Skip to the tutor<//>
      <${Player} label="Read the book aloud" narration=${narration} />
      <${Warmth} book=${book} place=${place} scope=${scope.value} />
    <//>
    <${TutorStatus} />
    <main class="panes ${withContents ? "with-contents" : ""}" data-pane=${pane}>
      <${Outline} book=${book} current=${place.section} onChoose=${readSection} onLearn=${onLearn} />
      <${FindIn} book=${book} place=${place}>
        <${BookPane} book=${book} place=${place} notes=${notes} spoken=${narration.sentence} onAskAbout=${askAbout} />
      <//>
      <${Tutor} book=${book} scope=${scope} notes=${notes} conversationId=${query.conversation}
        examId=${query.exam} selection=${selection} lessonScope=${lessonScope}
        onLearn=${onLearn} onLesson=${() => setWithContents(false)}
        onDropSelection=${() => setSelection(null)} onCite=${show} />
    </main>
    <nav class="pane-switch" aria-label="Panes">
      ${Object.entries(PANES).map(
        ([name, [label, icon]]) => html`<button aria-pressed=${name === pane} onClick=${() => setPane(name)}>
          <${Icon} name=${icon} />${label}
        </button>`,
      )}
    </nav>
  </div>`;
}
