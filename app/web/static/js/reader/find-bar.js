import { api } from "../lib/api.js";
import { count, number } from "../lib/format.js";
import { useEvent, useLoad } from "../lib/hooks.js";
import { html, useContext, useLayoutEffect, useRef } from "../lib/view.js";
import { IconButton } from "../ui/icon.js";
import { Failure, Notice } from "../ui/notices.js";
import { Finding, useMatches } from "./find.js";

const LABEL = "Find in this book";
const AROUND_CHARS = 40;

/** It also listens for the keys that find in a browser. `selected` is what is selected on the pages. */
export function FindButton({ selected }) {
  const find = useContext(Finding);
  const button = useRef();
  const fieldOf = () => button.current.closest(".book-pane").querySelector(".find input");
  function open() {
    find.open(selected?.text);
    fieldOf()?.focus();
    fieldOf()?.select();
  }
  useEvent(document, "keydown", (event) => {
    const isBehind = getComputedStyle(button.current).visibility === "hidden";
    if (isBehind || event.altKey || document.querySelector("dialog[open]")) return;
    const isCommand = (letter) => (event.ctrlKey || event.metaKey) && letterOf(event) === letter;
    // Pressed again in the field, it is left to the browser, whose find also sees the conversation.
    if (isCommand("f") && !event.shiftKey && event.target !== fieldOf()) open();
    else if (find.isOpen && (isCommand("g") || event.key === "F3")) find.step(event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
  });
  return html`<${IconButton} ref=${button} icon="text-search" label=${LABEL} aria-expanded=${find.isOpen}
    aria-keyshortcuts="Control+F Meta+F" onClick=${find.isOpen ? find.close : open} />`;
}

/** On a keyboard of another script, shortcuts go by where the key lies. */
const letterOf = ({ key, code }) => (/^[a-z]$/i.test(key) ? key : code.replace("Key", "")).toLowerCase();

export function FindBar({ book }) {
  const find = useContext(Finding);
  return find.isOpen && html`<${OpenBar} book=${book} find=${find} />`;
}

function OpenBar({ book, find: { typed, found, current, error, reload, type, step, close } }) {
  const field = useRef();
  useLayoutEffect(() => {
    field.current.focus();
    field.current.select();
  }, []);
  // A screen reader goes on from the focus, which so belongs at the match.
  function leave() {
    const pages = field.current.closest(".book-pane").querySelector(".pages");
    (pages.querySelector("[data-start]:has(.found.current)") ?? pages).focus({ preventScroll: true });
    close();
  }
  function onKeyDown(event) {
    // In Japanese or Chinese input, these keys first confirm or drop a word.
    if (event.isComposing) return;
    if (event.key === "Escape") leave();
    else if (event.key === "Enter" && event.target === field.current) step(event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
  }
  const stepping = (by) => ({
    "aria-disabled": !found?.total,
    "data-repeats": true,
    onClick: () => step(by),
  });
  return html`<div class="find" role="search" aria-label="This book" onKeyDown=${onKeyDown}>
    <input ref=${field} aria-label="Words to find" placeholder=${LABEL} dir="auto" maxlength="300"
      enterkeyhint="search" autocomplete="off" autocapitalize="none" spellcheck=${false} value=${typed}
      onInput=${(event) => type(event.target.value)} />
    <span class="find-count" aria-hidden="true">${found && tally(found, current)}</span>
    <${IconButton} icon="chevron-up" label="Previous match" ...${stepping(-1)} />
    <${IconButton} icon="chevron-down" label="Next match" ...${stepping(1)} />
    <${IconButton} icon="x" label="Close find" onClick=${leave} />
    <${Announcement} book=${book} found=${found} current=${current} />
    <${Failure} error=${error} onRetry=${reload} />
    ${found?.note && html`<${Notice}><p>${found.note}</p><//>`}
  </div>`;
}

function tally({ total }, current) {
  if (current) return `${number(current.number)} of ${number(total)}`;
  return total ? count(total, "match", "matches") : "No matches";
}

/** For someone who cannot see the mark: where it is, and the words around it. It changes once for each match. */
function Announcement({ book, found, current }) {
  const page = current?.page;
  const match = useMatches(page).matches.find(({ isCurrent }) => isCurrent);
  const { value } = useLoad(async () => page && api.get(`/books/${book.id}/pages/${page}`), [page]);
  const said =
    match &&
    value &&
    html`${tally(found, current)}, page ${value.label}:${" "}
      <span lang=${book.language}>${wordsAround(value.text, match)}</span>`;
  return html`<p class="unseen" role="status">${current ? said : found && tally(found)}</p>`;
}

function wordsAround(text, { start, end }) {
  const points = [...text];
  const [before, after] = [points.slice(0, start), points.slice(end)];
  const lead = before.slice(-AROUND_CHARS).join("");
  const tail = after.slice(0, AROUND_CHARS).join("");
  return [
    before.length > AROUND_CHARS ? lead.replace(/^\S*\s/, "") : lead,
    ...points.slice(start, end),
    after.length > AROUND_CHARS ? tail.replace(/\s\S*$/, "") : tail,
  ].join("");
}
