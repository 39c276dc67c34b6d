// A screen reader hears an answer once, when it is whole, and not word by word.

import { stepOf } from "../lessons/lessons.js";
import { html, useLayoutEffect, useState } from "../lib/view.js";
import { speakable, textOf } from "../listening/words.js";
import { MARKINGS } from "./turn.js";

// A screen reader has taken the words by then. If they stayed, someone reading down would meet the answer twice.
const KEPT_MS = 10_000;

/** `log` is a ref to the element whose last turn is `turn`. One from an earlier visit is not announced. */
export function Announcement({ turn, log }) {
  const [words, setWords] = useState("");
  useLayoutEffect(() => {
    setWords(turn?.asked ? wordsFor(turn, log.current.querySelector(".turn:last-child .answer")) : "");
    const timer = setTimeout(() => setWords(""), KEPT_MS);
    return () => clearTimeout(timer);
  }, [turn?.key, turn?.state]);
  return html`<p class="unseen" role="status">${words}</p>`;
}

/** A failure is an alert of its own. */
function wordsFor({ state, citations, marking, notes = [], lesson }, answer) {
  if (state !== "done") return { asking: "The tutor is answering.", stopped: "Stopped." }[state] ?? "";
  const pages = [...new Set(citations.map(({ label }) => label))].join(", ");
  const whole = [
    marking && `${MARKINGS[marking].words}.`,
    lesson && `${stepOf(lesson)}.`,
    answer && speakable(textOf(answer).text),
    answer?.querySelector(".unsupported") && "Some of this is marked as not backed by the book.",
    ...notes,
    pages && `Quoted from page ${pages}.`,
  ];
  return whole.filter(Boolean).join(" ");
}
