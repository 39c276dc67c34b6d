import { count } from "../lib/format.js";
import { html, useState } from "../lib/view.js";
import { Quoted } from "./quoted.js";

/**
 * The book's own words. Each leads to its place on the page. A table's header is shown with its rows.
 * `without` is one that is shown elsewhere.
 */
export function Quotes({ citations, without, shownAtFirst = 3, onCite }) {
  const [all, setAll] = useState(false);
  const isHeader = (place) => citations.some(({ header }) => header === place);
  const quotes = citations.filter((citation, place) => citation !== without && !isHeader(place));
  if (!quotes.length) return null;
  const hidden = quotes.length - shownAtFirst;
  const isFirstWithItsPicture = (quote) => quotes.find(({ picture }) => picture === quote.picture) === quote;
  return html`<div class="quotes">
    <ul aria-label="From the book">
      ${quotes.slice(0, all ? undefined : shownAtFirst).map(
        (citation) => html`<li>
          ${
            citation.picture &&
            isFirstWithItsPicture(citation) &&
            html`<img src=${citation.picture.slice(1)} alt="The picture on page ${citation.label}" />`
          }
          <button type="button" class="quote" title="Show in the book" onClick=${() => onCite(citation)}>
            <span class="quote-text" dir="auto">${
              citation.quote
                ? html`<${Quoted} citation=${citation} header=${citations[citation.header]} />`
                : "Open the page"
            }</span>
            <span class="quote-page">${
              citation.book_title && html`<bdi>${citation.book_title}</bdi>, `
            }p. ${citation.label}</span>
          </button>
        </li>`,
      )}
    </ul>
    ${
      hidden > 0 &&
      html`<button type="button" class="link" aria-expanded=${all} onClick=${() => setAll(!all)}>
      ${all ? "Show fewer" : `Show ${shownAtFirst ? `${hidden} more` : count(hidden, "quote")}`}
    </button>`
    }
  </div>`;
}
