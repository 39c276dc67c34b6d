// Find words in many books, or put a question to them.

import { api } from "../lib/api.js";
import { addressOf } from "../lib/books.js";
import { quoted } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { remember } from "../lib/router.js";
import { useUnfinished } from "../lib/unfinished.js";
import { html, useState } from "../lib/view.js";
import { useConversation } from "../tutor/conversation.js";
import { withScripts } from "../tutor/scripts.js";
import { Turn } from "../tutor/turn.js";
import { Select } from "../ui/forms.js";
import { Icon } from "../ui/icon.js";
import { Empty, Loaded, Notice } from "../ui/notices.js";
import { Page } from "../ui/shell.js";

export function SearchPage({ query }) {
  const [classId, setClassId] = useState(query.class ?? "");
  const [sought, setSought] = useState(query.q ?? "");
  const [typed, setTyped] = useUnfinished("search");
  const [sent, setSent] = useState(sought);
  const classes = useLoad(() => api.get("/classes"), []);
  const conversation = useConversation(null);
  function send(event) {
    event.preventDefault();
    const words = new FormData(event.currentTarget).get("words").trim();
    const asks = event.submitter?.value === "ask";
    setSent(words);
    setTyped(null);
    setSought(asks ? "" : words);
    remember({ q: asks ? "" : words, class: classId });
    if (asks && words) conversation.ask({ question: words, mode: "answer", class_id: classId || null });
  }
  const within = [["", "All your books"], ...(classes.value ?? []).map(({ id, name }) => [id, name])];
  const turn = (turn) => html`<div class="card" key=${turn.key}>
    <${Turn} turn=${turn} onCite=${(citation) => open(addressOf(citation.book_id, citation))}
      onRetry=${conversation.busy ? null : () => conversation.ask(turn.asked, turn)} />
  </div>`;
  return html`<${Page} title="Search" class="narrow" lead="Find words in your books, or ask them a question.">
    <form class="seeking" role="search" onSubmit=${send}>
      <input type="search" name="words" aria-label="Words or a question" dir="auto" required maxlength="300"
        value=${typed ?? sent} onInput=${(event) => setTyped(event.target.value)} />
      <button value="find"><${Icon} name="search" />Find</button>
      <button value="ask" class="primary"><${Icon} name="message-square" />Ask</button>
    </form>
    ${
      within.length > 1 &&
      html`<${Select} label="In" options=${within} value=${classId} onChange=${setClassId} />`
    }
    ${sought ? html`<${Hits} sought=${sought} classId=${classId} />` : conversation.turns.toReversed().map(turn)}
  <//>`;
}

function Hits({ sought, classId }) {
  const found = useLoad(() => api.get("/search", { q: sought, class_id: classId }), [sought, classId]);
  const row = (hit) => html`<li>
    <div>
      <a href=${addressOf(hit.book_id, hit)}><bdi>${hit.book_title}</bdi>, p. ${hit.label}</a>
      <p class="excerpt" dir="auto">${withScripts(hit.quote)}</p>
    </div>
  </li>`;
  return html`${found.value?.notes.map((note) => html`<${Notice}><p>${note}</p><//>`)}
  <${Loaded} from=${found}>
    ${({ hits }) =>
      hits.length
        ? html`<ul class="card rows people" aria-label="Pages found">${hits.map(row)}</ul>`
        : html`<${Empty} icon="search" title="No page holds ${quoted(sought)}" />`}
  <//>`;
}
