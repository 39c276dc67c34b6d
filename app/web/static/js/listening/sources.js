// What there is to listen to: a book from the place on screen, and an answer.

import { api } from "../lib/api.js";
import { useRef } from "../lib/view.js";
import { firstOnScreen } from "../reader/offsets.js";
import { useSpokenRange } from "./following.js";
import { useNarration } from "./narration.js";
import { sentencesOf, textOf } from "./words.js";

/**
 * Its `sentence` is a span of a `page`. That is of the stored text, which unlike a PDF's own has no running heads,
 * is in reading order, and exists for a scan.
 */
export function useBookNarration(book, place) {
  const latest = useRef();
  latest.current = place;

  async function scriptOf(page, startIn = () => 0) {
    const { text } = await api.get(`/books/${book.id}/pages/${page}`);
    const inPoints = (units) => [...text.slice(0, units)].length;
    const sentences = sentencesOf(text, book.language).map(({ words, start, end }) => ({
      words,
      page,
      start: inPoints(start),
      end: inPoints(end),
    }));
    const offset = startIn(text);
    const first = sentences.filter(({ end }) => end <= offset).length;
    return { language: book.language, sentences, first, next: () => page < book.pages && after(page) };
  }
  function after(page) {
    // A learner who has gone elsewhere in the book is left there.
    if (latest.current.page === page) latest.current.turnTo({ page: page + 1 });
    return scriptOf(page + 1);
  }
  return useNarration(() => scriptOf(place.page, (text) => firstOnScreen(place.page, text)));
}

/** `answer` is a ref to the element that shows it. */
export function useAnswerNarration(answer, language) {
  const narration = useNarration(() => ({
    language,
    sentences: sentencesOf(textOf(answer.current).text, language),
  }));
  const { sentence } = narration;
  useSpokenRange(() => sentence && textOf(answer.current).rangeOf(sentence), [sentence]);
  return narration;
}
