// Find words in many books, or put a question to them. The address holds all that is shown, for Back and a reload.

import { api } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { remember } from "../lib/router.js";
import { useUnfinished } from "../lib/unfinished.js";
import { html, useState } from "../lib/view.js";
import { Select } from "../ui/forms.js";
import { Icon } from "../ui/icon.js";
import { Page } from "../ui/shell.js";
import { Answers, useAnswers } from "./search-answers.js";
import { Hits } from "./search-hits.js";

const MOST_BOOKS = 1000;
const QUESTION = /[?？؟]$/;
const PHRASE = /^["“„«「].*["”“»」]$/;

export function SearchPage({ query }) {
  const [search, setSearch] = useState({
    words: query.q ?? "",
    class: query.class,
    book: query.book,
    shown: Number.parseInt(query.shown),
  });
  const [typed, setTyped] = useUnfinished("search");
  const [sent, setSent] = useState(search.words);
  const books = useLoad(() => api.get("/books", { limit: MOST_BOOKS }), []);
  const answers = useAnswers(query.answers);
  const words = (typed ?? sent).trim();

  function change(changes) {
    const next = { ...search, ...changes };
    if (["words", "class", "book"].every((name) => next[name] === search[name])) return;
    setSearch({ ...next, shown: null });
    remember({ q: next.words, class: next.class, book: next.book, shown: null }, null);
  }
  const find = () => change({ words });
  function ask() {
    change({ words: "" });
    const within = { class_id: search.class, books: search.book && [search.book] };
    answers.ask({ question: words, mode: "answer", ...within });
  }
  // Enter presses the button that stands out: Ask for a question or a follow-up, and otherwise Find.
  const isAsking = QUESTION.test(words) || (!search.words && answers.turns.length > 0 && !PHRASE.test(words));
  const pressing = (act, isUsual) => ({
    type: isUsual ? "submit" : "button",
    class: isUsual ? "primary" : "",
    onClick(event) {
      event.preventDefault();
      if (!event.currentTarget.form.reportValidity() || !words) return;
      setSent(words);
      setTyped(null);
      act();
    },
  });
  function type({ target: { value } }) {
    setTyped(value);
    setSent("");
  }
  return html`<${Page} title="Search" class="narrow"
    lead="Find words or a “phrase in quotation marks” in your books, or ask them a question.">
    <form class="seeking" role="search">
      <input type="search" name="words" aria-label="Words or a question" dir="auto" required maxlength="300"
        value=${typed ?? sent} onInput=${type} />
      <button ...${pressing(find, !isAsking)}><${Icon} name="search" />Find</button>
      <button ...${pressing(ask, isAsking)}><${Icon} name="message-square" />Ask</button>
    </form>
    <${Within} books=${books.value} search=${search} onChange=${change} />
    <${Hits} search=${search} />
    <${Answers} answers=${answers} books=${books.value} />
  <//>`;
}

function Within({ books = [], search, onChange }) {
  const classes = useLoad(() => api.get("/classes"), []).value ?? [];
  const byTitle = books.filter((book) => book.answerable).sort((a, b) => a.title.localeCompare(b.title));
  const options = [
    ["", "All your books"],
    ...classes.map(({ id, name }) => [`class ${id}`, `Class: ${name}`]),
    ...byTitle.map(({ id, title }) => [`book ${id}`, title]),
  ];
  const value = search.book ? `book ${search.book}` : search.class ? `class ${search.class}` : "";
  // An address may name one that is gone, and there must be a way out of it.
  if (!options.some(([option]) => option === value)) options.push([value, "…"]);
  function choose(option) {
    const [kind, id] = option.split(" ");
    onChange({ class: undefined, book: undefined, ...(id && { [kind]: id }) });
  }
  return html`<${Select} label="In" options=${options} value=${value} onChange=${choose} />`;
}
