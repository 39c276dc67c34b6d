// Has the server read ahead while the learner reads, and shows quietly how far it has come.

import { api } from "../lib/api.js";
import { percent, percentDone } from "../lib/format.js";
import { useLoad, useSettled } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { Icon } from "../ui/icon.js";
import { useIsStarting } from "../ui/status.js";

// Chapters that are only scrolled past are not worth the server's time.
const DWELL_MS = 1200;
const POLL_MS = { warming: 1000, storing: 15_000, warm: 300_000 };
const WORTH_TELLING_S = 10;

/** Roughly, so that it does not flicker with each poll. */
const timeLeft = (seconds) =>
  seconds < 55 ? `${10 * Math.round(seconds / 10)} s` : `${Math.round(seconds / 60)} min`;

const stageOf = (opening) => (opening?.state === "warm" && opening.storing ? "storing" : opening?.state);

/** A null `scope` is the whole book. Turning a page sends nothing: the next poll gives the new `page`. */
function useOpening(book, page, scope, wanted = true) {
  const open = async () => (wanted ? api.post(`/books/${book.id}/open`, { scope, page }) : null);
  return useLoad(open, [wanted, scope], (opening) => POLL_MS[stageOf(opening)]);
}

/** Warms what questions are about. If the book is too long to be read whole, the chapter comes next. */
export function Warmth({ book, place, scope }) {
  const { page } = place;
  const settledScope = useSettled(scope, DWELL_MS);
  const chapter = useSettled(place.chapter, DWELL_MS);
  const ofScope = useOpening(book, page, settledScope);
  const bookIsLong = !settledScope && ofScope.value?.state === "warm" && ofScope.value.path !== "whole_book";
  const ofChapter = useOpening(book, page, { section: chapter?.id }, Boolean(chapter && bookIsLong));
  if (useIsStarting()) return null;

  const [{ value: opening, error, reload }, subject] =
    ofChapter.value?.state === "warming"
      ? [ofChapter, "this chapter"]
      : [ofScope, settledScope ? "these pages" : "the book"];
  const failure = error?.message ?? (opening?.state === "failed" && opening.error);
  if (failure) {
    return html`<details class="warmth failed">
      <summary><${Icon} name="triangle-alert" />Not warm</summary>
      <div class="card">
        <p>${failure}</p>
        <button class="link" onClick=${reload}>Try again</button>
      </div>
    </details>`;
  }
  if (stageOf(opening) === "storing") {
    const done = percentDone(opening.stored);
    const title = `Ask whenever you like. The tutor has read ${done} of the book ahead, to answer sooner.`;
    return html`<p class="warmth warm" title=${title}>
      <${Icon} name="flame" />Ready<span class="on-wide"> · tutor reading ahead ${done}</span>
    </p>`;
  }
  if (opening?.state === "warm") {
    return html`<p class="warmth warm" title="The tutor is ready to answer at once.">
      <${Icon} name="flame" />Ready
    </p>`;
  }
  return html`<p class="warmth warming" title="The tutor is reading ${subject}. You can ask already.">
    <${Icon} name="flame" />
    <span>Warming<span class="on-wide"> ${subject}</span>${opening && ` ${percent(opening.progress)}`}</span>
    ${opening?.seconds_left >= WORTH_TELLING_S && html`<span class="on-wide">· ${timeLeft(opening.seconds_left)} left</span>`}
  </p>`;
}
