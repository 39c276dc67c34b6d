// A question with its answer, the quotes behind it, and how it was made.

import { Sharing } from "../feedback/sharing.js";
import { Exhibit } from "../lessons/exhibit.js";
import { CONTINUE, stepOf } from "../lessons/lessons.js";
import { api } from "../lib/api.js";
import { duration, number, sentence } from "../lib/format.js";
import { useAction } from "../lib/hooks.js";
import { html, useRef, useState } from "../lib/view.js";
import { Player } from "../listening/player.js";
import { useAnswerNarration } from "../listening/sources.js";
import { Facts, PATHS, PathName } from "../ui/figures.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Failure, Notice } from "../ui/notices.js";
import { MODES } from "./composer.js";
import { Markdown } from "./markdown.js";
import { marksOf } from "./marks.js";
import { usePageLinks } from "./page-links.js";
import { Selected } from "./quoted.js";
import { Quotes } from "./quotes.js";

export const MARKINGS = {
  right: { icon: "check", words: "Right" },
  partly: { icon: "circle-alert", words: "Partly right" },
  wrong: { icon: "x", words: "Not right" },
};

/** `book` is the one that was asked, if only one was. */
export function Turn({ turn, book, onCite, onRetry }) {
  const { answer, citations, notes = [], lesson, inLesson = Boolean(lesson), state } = turn;
  const { marks, keys } = marksOf(turn, book, onCite);
  const withLinks = usePageLinks(citations, onCite);
  const shown = useRef();
  const language = turn.language ?? book?.language ?? document.documentElement.lang;
  const narration = useAnswerNarration(shown, language);
  const exhibit = book && citations[lesson?.exhibit];
  // A quote right under a question would often answer it.
  const isTesting = inLesson || turn.asks;
  const aside = (icon, text) =>
    html`<p class="aside"><${Icon} name=${icon} /><span>${withLinks(text)}</span></p>`;
  return html`<article class="turn ${inLesson ? "step" : ""}" aria-busy=${state === "asking"}>
    <${Heading} turn=${turn} />
    <div class="reply">
      ${
        answer &&
        html`<div ref=${shown} class="answer ${turn.asks ? "asks" : ""}" lang=${language}>
        <${Markdown} text=${answer} marks=${marks} setWords=${withLinks} />
      </div>`
      }
      ${!answer && state === "asking" && html`<p class="pending"><span class="spinner" />${waitOf(turn)}…</p>`}
      ${keys.map(({ icon, key }) => aside(icon, key))}
      ${notes.map((note) => aside("info", note))}
      ${
        state === "stopped" &&
        html`<${Notice}>
          <p>Stopped. This answer is not saved.</p>
          ${onRetry && html`<button class="link" onClick=${onRetry}>Ask again</button>`}
        <//>`
      }
      <${Failure} error=${turn.error} onRetry=${onRetry} />
    </div>
    <div class="sources">
      ${
        exhibit &&
        html`<${Exhibit} book=${book} citation=${exhibit} header=${citations[exhibit.header]} onCite=${onCite} />`
      }
      <${Quotes} citations=${citations} without=${exhibit} shownAtFirst=${isTesting ? 0 : undefined}
        onCite=${onCite} />
    </div>
    ${
      state === "done" &&
      html`<${Footer} turn=${turn}>
      ${answer && html`<${Player} label="Read the answer aloud" narration=${narration} />`}
    <//>`
    }
  </article>`;
}

function waitOf({ asked, inLesson, searched }) {
  if (asked.task === "lesson") return "Preparing the lesson";
  if (asked.task === "continue") return "Preparing the next step";
  return searched ? "Writing" : inLesson ? "Reading what you wrote" : "Searching the book";
}

/** What the learner said, and the verdict on it. Pressing Continue says nothing, and only begins a step. */
function Heading({ turn: { question, task, selection, mode, scope, marking, lesson } }) {
  if (question === CONTINUE.question && (lesson || task === CONTINUE.task)) {
    return html`<header class="step-rule"><h2 class="eyebrow">${lesson ? stepOf(lesson) : "Next step"}</h2></header>`;
  }
  const context = [mode !== "answer" && MODES[mode], !lesson && scope?.title].filter(Boolean).join(" · ");
  return html`<header class="said">
    <div class="question">
      ${selection && html`<${Selected} selection=${selection} />`}
      <h2 dir="auto">${question}</h2>
      ${context && html`<small><bdi>${context}</bdi></small>`}
    </div>
    ${
      marking &&
      html`<p class="marking ${marking}"><${Icon} name=${MARKINGS[marking].icon} />${MARKINGS[marking].words}</p>`
    }
  </header>`;
}

function Footer({ turn: { id, route, timings, usage, rating: savedRating = null }, children }) {
  const [explained, setExplained] = useState(false);
  const [rating, setRating] = useState(savedRating);
  const saving = useAction();
  const thumb = (side, label) => {
    const next = rating === side ? null : side;
    const save = () => api.put(`/answers/${id}/rating`, { rating: next }).then(() => setRating(next));
    return html`<${IconButton} icon="thumbs-${side}" label=${label} aria-pressed=${rating === side}
      onClick=${() => saving.run(save)} />`;
  };
  const facts = {
    "First word": duration(timings?.ttft_ms),
    "Whole answer": duration(timings?.total_ms),
    ...(usage && { "Tokens cached": `${number(usage.cached_tokens)} of ${number(usage.prompt_tokens)}` }),
  };
  return html`
    <footer>
      ${
        route &&
        html`<button class="badge" aria-expanded=${explained} onClick=${() => setExplained(!explained)}>
        <${PathName} path=${route.path} />
        <span><span class="unseen">first word after </span>${duration(timings?.ttft_ms)}</span>
        <${Icon} name="chevron-down" />
      </button>`
      }
      ${children}
      <div class="thumbs">${thumb("up", "Helpful")}${thumb("down", "Not helpful")}</div>
    </footer>
    <${Failure} error=${saving.error} />
    ${rating === "down" && html`<${Sharing} answerId=${id} />`}
    ${
      explained &&
      html`<div class="reason">
      <p><strong>${PATHS[route.path].meaning}</strong> ${sentence(route.reason)}</p>
      <${Facts} of=${facts} />
    </div>`
    }
  `;
}
