import { html, useState } from "../lib/view.js";
import { IconButton } from "../ui/icon.js";

/** By the number printed on it, or failing that a position in the file. A word may come first, as in "p. 7". */
function pageNamed(typed, labels) {
  const whole = typed.normalize("NFKC").trim().toLowerCase();
  const bare = whole.replace(/^(\p{L}+(\.|\s|(?=\d))|#)\s*/u, "");
  const number = /^\d+/.exec(bare)?.[0];
  const printed = [whole, bare, number].map(
    (name) => labels.findIndex((label) => label.toLowerCase() === name) + 1,
  );
  return printed.find(Boolean) ?? Number(number);
}

export const endOf = (book) => `The book ends at page ${book.labels.at(-1)}.`;

export function Pager({ book, place: { page, readFrom, turnTo } }) {
  const label = book.labels[page - 1];
  const [typed, setTyped] = useState(null);
  function jump(event) {
    event.preventDefault();
    const field = event.currentTarget.elements.page;
    const found = pageNamed(typed ?? label, book.labels);
    if (found > book.pages) field.setCustomValidity(`There is no page ${found}. ${endOf(book)}`);
    else field.setCustomValidity(found ? "" : `Give a page’s number, such as ${label}.`);
    if (!field.reportValidity()) return;
    readFrom({ page: found });
    setTyped(null);
  }
  function type({ target }, text) {
    target.setCustomValidity("");
    setTyped(text);
  }
  return html`<form class="pager" onSubmit=${jump}>
    <${IconButton} icon="chevron-left" label="Previous page" aria-disabled=${page === 1}
      onClick=${() => turnTo({ page: page - 1 })} />
    <input name="page" aria-label="Page" value=${typed ?? label} enterkeyhint="go" autocomplete="off"
      onFocus=${(event) => event.target.select()} onInput=${(event) => type(event, event.target.value)}
      onBlur=${(event) => type(event, null)} />
    ${
      label === String(page)
        ? html`<span class="muted">of ${book.pages}</span>`
        : html`<span class="muted on-wide">(${page} of ${book.pages})</span>`
    }
    <${IconButton} icon="chevron-right" label="Next page" aria-disabled=${page === book.pages}
      onClick=${() => turnTo({ page: page + 1 })} />
  </form>`;
}
