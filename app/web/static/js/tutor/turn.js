// A question with its answer, the quotes behind it, and how it was made.

import { api } from "../lib/api.js";
import { duration, number, sentence } from "../lib/format.js";
import { useAction } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { Facts, PATHS, PathName } from "../ui/figures.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Failure, Notice } from "../ui/notices.js";
import { MODES } from "./composer.js";
import { Markdown } from "./markdown.js";
import { Quotes } from "./quotes.js";

// The mark on a sentence that the book does not support, by its verdict, and the key to that mark.
const DOUBTS = {
  beyond: {
    icon: "circle-help",
    label: "No quote backs these words.",
    key: "No quote backs the words before this mark. They are the tutor’s own, so check them.",
  },
  contradicted: {
    icon: "triangle-alert",
    label: "The book seems to say otherwise.",
    key: "The book seems to contradict a sentence with this mark. Go by the quotes.",
  },
};
const doubtOf = ({ supported, verdict }) => (supported ? null : DOUBTS[verdict ?? "beyond"]);
const NEVER_CHECKED = "The sentences that have no mark were not checked against the book. Go by the quotes.";

export function Turn({ turn, onCite, onRetry }) {
  const { question, selection, answer, citations, sentences = [], notes = [], mode, scope, state } = turn;
  const context = [mode !== "answer" && MODES[mode], scope?.title].filter(Boolean).join(" · ");
  const checked = sentences.filter((each) => each.checked !== false);
  const claims = checked.flatMap((each) => (each.parts?.length ? each.parts : [each]));
  const marks = claims.map((each) => ({
    end: each.end,
    mark: markFor(doubtOf(each), citations[each.citations[0]], onCite),
  }));
  const doubts = [...new Set(claims.map(doubtOf))].filter(Boolean);
  const aside = (icon, text) => html`<p class="aside"><${Icon} name=${icon} />${text}</p>`;
  return html`<article class="turn" aria-busy=${state === "asking"}>
    <header class="question">
      ${selection && html`<blockquote dir="auto">${selection.text}</blockquote>`}
      <h2 dir="auto">${question}</h2>
      ${context && html`<small><bdi>${context}</bdi></small>`}
    </header>
    ${answer && html`<div class="answer"><${Markdown} text=${answer} marks=${marks} /></div>`}
    ${
      !answer &&
      state === "asking" &&
      html`<p class="pending"><span class="spinner" />${turn.searched ? "Writing" : "Searching the book"}…</p>`
    }
    ${doubts.map(({ icon, key }) => aside(icon, key))}
    ${checked.length < sentences.length && aside("info", NEVER_CHECKED)}
    ${notes.map((note) => aside("info", note))}
    ${
      state === "stopped" &&
      html`<${Notice}>
      <p>Stopped. This answer is not saved.</p>
      ${onRetry && html`<button class="link" onClick=${onRetry}>Ask again</button>`}
    <//>`
    }
    <${Failure} error=${turn.error} onRetry=${onRetry} />
    <${Quotes} citations=${citations} onCite=${onCite} />
    ${state === "done" && html`<${Footer} turn=${turn} />`}
  </article>`;
}

function markFor(doubt, citation, onCite) {
  if (doubt) {
    return html`<span class="unsupported" role="img" aria-label=${doubt.label} title=${doubt.label}>
      <${Icon} name=${doubt.icon} />
    </span>`;
  }
  return html`<button class="page-mark" dir="ltr" title="Show in the book" onClick=${() => onCite(citation)}>
    p. ${citation.label}
  </button>`;
}

function Footer({ turn: { id, route, timings, usage, rating: savedRating = null } }) {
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
      <div class="thumbs">${thumb("up", "Helpful")}${thumb("down", "Not helpful")}</div>
    </footer>
    <${Failure} error=${saving.error} />
    ${
      explained &&
      html`<div class="reason">
      <p><strong>${PATHS[route.path].meaning}</strong> ${sentence(route.reason)}</p>
      <${Facts} of=${facts} />
    </div>`
    }
  `;
}
