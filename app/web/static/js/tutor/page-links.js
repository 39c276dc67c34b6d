// "Page 12", "pp. 3–5" and "pages iv, 7 and 9" in the tutor's words lead to those pages.

import { addressOf } from "../lib/books.js";
import { html, useContext } from "../lib/view.js";
import { OpenBook } from "../reader/open-book.js";
import { withScripts } from "./scripts.js";

// As in 12, xii or A-3.
const LABEL = String.raw`(?:(?:[A-Z]{1,2}-?)?\d+[a-z]?|[ivxlcdm]+|[IVXLCDM]{2,})(?![\p{L}\p{N}]|[.,]\d)`;
const AND = String.raw`,? (?:and|or|to) | ?[–-] ?`;
// A comma goes on only after a plural, or "on page 12, 40 birds" would name two.
const MENTION = new RegExp(
  String.raw`(?<![\p{L}.])((?:[Pp]ages |[Pp]p\. ?)${LABEL}(?:(?:${AND}|, )${LABEL})*` +
    String.raw`|(?:[Pp]age |[Pp]\. ?)${LABEL}(?:(?:${AND})${LABEL})*)`,
  "u",
);
// The first link of a mention takes in its noun.
const LINKS = new RegExp(String.raw`(^[Pp][a-z]*[. ]+${LABEL}|(?<![\p{L}\p{N}])${LABEL})`, "u");

/**
 * Returns a function that sets a text, with a link for each page that it names and the book has. `citations` tell
 * which is meant if several pages, or several books, have that number.
 */
export function usePageLinks(citations, onCite) {
  const book = useContext(OpenBook);
  function pageWith(label) {
    const cited = citations.find((citation) => citation.label === label);
    const page = cited?.page ?? (book?.labels.indexOf(label) ?? -1) + 1;
    return page > 0 && { page, book_id: cited?.book_id ?? book?.id };
  }
  function link(words) {
    const label = words.split(/[. ]/).at(-1);
    const target = pageWith(label);
    if (!target) return words;
    function follow(event) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      onCite(target);
    }
    return html`<a class="page-link" href=${addressOf(target.book_id, target)} onClick=${follow}
      aria-label=${words === label ? `page ${label}` : undefined}>${words}</a>`;
  }
  const mention = (words) => words.split(LINKS).map((part, place) => (place % 2 ? link(part) : part));
  return (text) => text.split(MENTION).map((part, place) => (place % 2 ? mention(part) : withScripts(part)));
}
