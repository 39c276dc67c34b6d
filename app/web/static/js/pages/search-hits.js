// The pages that a search found, a part at a time.

import { api } from "../lib/api.js";
import { addressOf } from "../lib/books.js";
import { count, number, quotedSearch } from "../lib/format.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { remember } from "../lib/router.js";
import { html, useEffect, useRef } from "../lib/view.js";
import { Quoted } from "../tutor/quoted.js";
import { Empty, Failure, Loaded, Notice } from "../ui/notices.js";

const PART = 20;
const LARGEST_PART = 100;

/** `search` has the `words`, the `class` or `book` to keep to, and how many hits were `shown` before. */
export function Hits({ search }) {
  const sought = search.words;
  /** Adds to the hits that there are, up to `wanted` in all. */
  async function load(wanted, { hits, notes } = { hits: [], notes: [] }) {
    const limit = Math.min(wanted - hits.length, LARGEST_PART);
    const within = { class_id: search.class, books: search.book };
    const part = await api.get("/search", { q: sought, ...within, limit, offset: hits.length });
    const all = { ...part, hits: [...hits, ...part.hits], notes: [...new Set([...notes, ...part.notes])] };
    return part.hits.length === limit && all.hits.length < wanted ? load(wanted, all) : all;
  }
  const found = useLoad(async () => sought && load(Math.max(search.shown || 0, PART)), [search]);
  const { hits = [], total, notes = [] } = found.value || {};

  // The focus goes to the first hit that was added, or after Back, to the one that was followed.
  const list = useRef();
  const keepPlace = (place, changes = {}) => remember(changes, { hit: place });
  useEffect(() => {
    list.current?.children[history.state?.hit]?.querySelector("a").focus();
  }, [found.value]);

  const adding = useAction();
  const latest = useRef();
  latest.current = found.value;
  async function showMore() {
    const more = await load(hits.length + PART, found.value);
    if (latest.current !== found.value) return;
    keepPlace(hits.length, { shown: more.hits.length });
    found.set(more);
  }

  const row = (hit, place) => html`<li>
    <div>
      <a href=${addressOf(hit.book_id, hit)} onClick=${() => keepPlace(place)}>
        <bdi>${hit.book_title}</bdi>, p. ${hit.label}
      </a>
      <p class="excerpt" dir="auto">
        <${Quoted} citation=${hit} header=${hit.header_row && { quote: hit.header_row }} />
      </p>
    </div>
  </li>`;
  const none = `No page holds ${quotedSearch(sought)}`;
  const some = `${hits.length < total ? `The best ${number(hits.length)} of ` : ""}${count(total ?? 0, "page")}`;
  const results = () => html`
    ${notes.map((note) => html`<${Notice}><p>${note}</p><//>`)}
    ${
      total
        ? html`<ul ref=${list} class="card rows hits" aria-label="Pages found">${hits.map(row)}</ul>`
        : html`<${Empty} icon="search" title=${none} />`
    }
    <${Failure} error=${adding.error} />
    ${
      hits.length < total &&
      html`<button type="button" class="more" aria-disabled=${adding.busy} onClick=${() => adding.run(showMore)}>
        Show more pages
      </button>`
    }
  `;
  return html`
    <p role="status" class=${total ? "muted" : "unseen"}>${found.value && (total ? some : "Nothing was found.")}</p>
    ${sought && html`<${Loaded} from=${found}>${results}<//>`}
  `;
}
