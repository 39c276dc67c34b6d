// How exercises went: first tries, later tries and what nobody checked, each apart.

import { number } from "../lib/format.js";
import { html } from "../lib/view.js";

// An exercise that was tried is of just one of these kinds. Each has its words, and then its meaning.
const KINDS = {
  right_first: ["right first time", "marked right at the first try"],
  right_later: ["right later", "perhaps after seeing the answer"],
  right_first_or_later: ["right at some try", "from before first tries were kept"],
  claimed: ["self-marked", "the learner said “I was right”"],
  unmarked: ["unmarked", "answered, but not checked"],
  forgotten: ["forgotten", "right first time, but missed at the latest try"],
  missed: ["missed", "wrong or only partly right at the latest try"],
};

const kindsIn = (marks) => Object.keys(KINDS).filter((kind) => marks[kind] > 0);

/** A bar and the same in words. It is as long as `of` exercises, and those not tried stay empty. */
export function Marks({ marks, of = marks.answered }) {
  const words = (kind) => `${number(marks[kind])}\u00a0${KINDS[kind][0]}`;
  const untried = of > marks.answered ? [`${number(of - marks.answered)}\u00a0not tried`] : [];
  return html`
    <span class="marks" aria-hidden="true">
      ${kindsIn(marks).map(
        (kind) => html`<span class=${kind} style=${{ width: `${(100 * marks[kind]) / of}%` }} />`,
      )}
    </span>
    <small>${[...kindsIn(marks).map(words), ...untried].join(", ")}</small>
  `;
}

/** Explains the kinds that occur in any of `shown`. */
export function MarksKey({ shown }) {
  const kinds = Object.entries(KINDS).filter(([kind]) => shown.some((marks) => marks[kind] > 0));
  if (!kinds.length) return null;
  return html`<ul class="marks-key" aria-label="Key to the marks">
    ${kinds.map(
      ([kind, [words, meaning]]) => html`<li>
        <span class="marks" aria-hidden="true"><span class=${kind} /></span>
        <span><strong>${words}</strong>: ${meaning}</span>
      </li>`,
    )}
  </ul>`;
}
