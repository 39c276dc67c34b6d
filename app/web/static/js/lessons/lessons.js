// A lesson is a conversation. It is on a scope, as the API takes one: `{ section }` or `{ pages }`.

import { api } from "../lib/api.js";
import { headingOf } from "../reader/sections.js";

export const CONTINUE = { question: "Continue", task: "continue", mode: "answer" };

export const stepOf = ({ step, steps, finished }) =>
  finished ? "Lesson finished" : `Step ${step} of ${steps}`;

/** Those of one book, or of all, the last used first. */
export async function loadUnfinished(bookId) {
  const conversations = await api.get("/conversations", { book_id: bookId });
  return conversations.filter(({ lesson }) => lesson && !lesson.finished);
}

/** A run of pages is a section if just one has them, so that its lesson leaves the neighbours out. */
export function scopeOfPages(book, first, last) {
  const sections = book.outline.filter((each) => each.first_page === first && each.last_page === last);
  return sections.length === 1 ? { section: sections[0].id } : { pages: [first, last] };
}

export const startOf = (book, { section, pages }) =>
  pages ? { page: pages[0] } : headingOf(book.outline.find(({ id }) => id === section));

/** A title that the book uses twice, such as "Summary", is told apart by its page. */
function nameOf(book, { section, pages }) {
  if (pages) {
    const [first, last] = pages.map((page) => book.labels[page - 1]);
    return first === last ? `page ${first}` : `pages ${first} to ${last}`;
  }
  const { title, first_page } = book.outline.find(({ id }) => id === section);
  const isShared = book.outline.some((other) => other.id !== section && other.title === title);
  return isShared ? `${title} (page ${book.labels[first_page - 1]})` : title;
}

export const beginning = (book, scope) => ({
  question: `Teach me ${nameOf(book, scope)}`,
  task: "lesson",
  mode: "answer",
  scope,
});

/** What the server calls a section, which may add its printed number. Null if it calls another the same. */
async function titleOf(book, section) {
  const topics = await api.get(`/books/${book.id}/mastery`);
  const titles = new Map([
    ...book.outline.map(({ id, title }) => [id, title]),
    ...topics.map(({ section, title }) => [section, title]),
  ]);
  const title = titles.get(section);
  return [...titles.values()].filter((other) => other === title).length === 1 ? title : null;
}

/** Resolves to the id of the conversation that holds an unfinished lesson on the scope, or to null. */
export async function findUnfinished(book, scope) {
  const unfinished = await loadUnfinished(book.id);
  const wanted = unfinished.length && scope.section && (await titleOf(book, scope.section));
  const { question } = beginning(book, scope);
  for (const { id, title, lesson } of unfinished) {
    if (lesson.title === wanted) return id;
    if (title !== question) continue;
    // It began with this lesson, but may have gone on to another.
    const { turns } = await api.get(`/conversations/${id}`);
    if (turns[0].lesson?.title === lesson.title) return id;
  }
  return null;
}
