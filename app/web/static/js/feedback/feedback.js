// The unhelpful answers that learners have shared, for an admin to look into.

import { api } from "../lib/api.js";
import { addressOf } from "../lib/books.js";
import { sentence } from "../lib/format.js";
import { useAction, useLoad, useReturn } from "../lib/hooks.js";
import { remember } from "../lib/router.js";
import { html, useEffect, useState } from "../lib/view.js";
import { Markdown } from "../tutor/markdown.js";
import { usePageLinks } from "../tutor/page-links.js";
import { Quotes } from "../tutor/quotes.js";
import { PathName, Time } from "../ui/figures.js";
import { Choice } from "../ui/forms.js";
import { Empty, Failure, Loaded } from "../ui/notices.js";
import { Paging } from "../ui/paging.js";
import { Page } from "../ui/shell.js";

const VIEWS = { open: "To look into", resolved: "Dealt with" };
const SIZE = 20;

export function FeedbackPage({ query }) {
  const [view, setView] = useState(query.view === "resolved" ? "resolved" : "open");
  const [offset, setOffset] = useState(Math.max(0, parseInt(query.offset) || 0));
  const resolved = String(view === "resolved");
  const page = useLoad(() => api.get("/feedback", { resolved, offset, limit: SIZE }), [view, offset]);
  useReturn(page.reload);
  useEffect(() => remember({ view, offset }), [view, offset]);
  // The last page may have been emptied since it was asked for.
  useEffect(() => {
    if (offset && page.value?.items.length === 0) setOffset(0);
  }, [page.value]);
  function show(chosen) {
    setView(chosen);
    setOffset(0);
  }

  const list = ({ items, total }) => html`
    ${items.map((item) => html`<${Item} key=${item.id} item=${item} onGone=${page.reload} />`)}
    ${total > SIZE && html`<${Paging} offset=${offset} size=${SIZE} total=${total} onTurn=${setOffset} />`}
  `;
  const none = html`<${Empty} icon="thumbs-down" title=${view === "open" ? "Nothing to look into" : "None dealt with"}>
    <p>After a thumbs-down, a learner can choose to share that answer. The rest are only counted, in${" "}
      <a href="#/admin/telemetry">Telemetry</a>.</p>
  <//>`;
  return html`<${Page} title="Feedback" lead="Answers that did not help, which their learners chose to share."
    class="narrow" actions=${html`<${Choice} label="Show" options=${VIEWS} value=${view} onChange=${show} />`}>
    <${Loaded} from=${page}>${(found) => (found.total ? list(found) : none)}<//>
  <//>`;
}

/** One that is marked stays in its place until the list is next loaded, so that a slip can be undone. */
function Item({ item, onGone }) {
  const { id, book_id, selection, scope, route } = item;
  const [resolved, setResolved] = useState(Boolean(item.resolved_at));
  const { error, run } = useAction();
  async function mark() {
    try {
      await api.patch(`/feedback/${id}`, { resolved: !resolved });
      setResolved(!resolved);
    } catch (refusal) {
      if (refusal.status !== 404) throw refusal;
      onGone();
    }
  }
  const citations = item.citations.map((cited) => ({ ...cited, book_id: cited.book_id ?? book_id }));
  const open = (cited) => location.assign(addressOf(cited.book_id, cited));
  const withLinks = usePageLinks(citations, open);
  const page = citations.find((cited) => cited.book_id === book_id)?.page ?? scope?.first_page ?? 1;
  return html`<article class="card feedback">
    <header>
      <div>
        <h2 dir="auto">${item.question}</h2>
        <p class="muted">
          <a href=${addressOf(book_id, { page })}><bdi>${item.book_title}</bdi></a>
          ${scope?.title && html`, <bdi>${scope.title}</bdi>`}
          ${" · shared by "}<bdi>${item.user_name}</bdi> <${Time} of=${item.shared_at} />
        </p>
      </div>
    </header>
    ${selection && html`<p class="muted">About the words: <q dir="auto">${selection}</q></p>`}
    ${item.comment && html`<p class="comment"><strong>What was wrong:</strong> <bdi>${item.comment}</bdi></p>`}
    <div class="answer"><${Markdown} text=${item.answer} marks=${[]} setWords=${withLinks} /></div>
    <${Quotes} citations=${citations} onCite=${open} />
    ${route && html`<small><${PathName} path=${route.path} />. ${sentence(route.reason)}</small>`}
    <${Failure} error=${error} />
    <footer>
      <span role="status">${resolved && html`<span class="tag">Dealt with</span>`}</span>
      <button onClick=${() => run(mark)}>${resolved ? "Open again" : "Mark as dealt with"}</button>
    </footer>
  </article>`;
}
