// What is set into an answer's text: how each sentence stands with the book, and each sum with the calculator.

import { html } from "../lib/view.js";
import { Icon } from "../ui/icon.js";

// The mark on a sentence that the book does not support, by its verdict, and the key to that mark.
const DOUBTS = {
  beyond: {
    icon: "circle-help",
    label: "No quote backs these words.",
    key: "No quote backs the words before this mark. They are the tutor’s own, so check them.",
  },
  contradicted: {
    icon: "triangle-alert",
    label: "The book seems to say otherwise.",
    key: "The book seems to contradict a sentence with this mark. Go by the quotes.",
  },
};
const CALCULATED = {
  icon: "check",
  label: "Checked by the calculator.",
  key: "The calculator has checked the arithmetic before this mark.",
};
const NEVER_CHECKED = {
  icon: "info",
  key: "The sentences that have no mark were not checked against the book. Go by the quotes.",
};

const doubtOf = ({ supported, verdict }) => (supported ? null : DOUBTS[verdict ?? "beyond"]);

/** The `marks`, as `Markdown` takes them, and the `keys` that explain them. `book` is the one asked, if one was. */
export function marksOf({ sentences = [], equations = [], citations }, book, onCite) {
  const checked = sentences.filter((each) => each.checked !== false);
  const claims = checked.flatMap((each) => (each.parts?.length ? each.parts : [each]));
  const bookOf = (citation) => citation.book_id ?? book?.id;
  const isAcrossBooks = new Set(citations.map(bookOf)).size > 1;

  function claimMark(claim) {
    if (doubtOf(claim)) return sign("unsupported", doubtOf(claim));
    const sources = claim.citations.map((place) => citations[place]);
    return sources
      .filter((source) => source === sources.find((other) => bookOf(other) === bookOf(source)))
      .map((source) => pageMark(source, isAcrossBooks && (source.book_title ?? book?.title), onCite));
  }
  return {
    marks: [
      ...equations.map((equation) => ({ end: equation.end, mark: equationMark(equation) })),
      ...claims.map((claim) => ({ end: claim.end, mark: claimMark(claim) })),
    ],
    keys: [
      equations.some(({ holds }) => holds) && CALCULATED,
      ...new Set(claims.map(doubtOf)),
      checked.length < sentences.length && NEVER_CHECKED,
    ].filter(Boolean),
  };
}

const sign = (kind, { icon, label }) =>
  html`<span class=${kind} role="img" aria-label=${label} title=${label}><${Icon} name=${icon} /></span>`;

const equationMark = ({ holds, value }) =>
  holds
    ? sign("calculated", CALCULATED)
    : html`<span class="miscalculated" dir="ltr"><${Icon} name="x" />Wrong: the calculator gets ${value}</span>`;

const pageMark = (citation, title, onCite) =>
  html`<button class="page-mark" dir="ltr" title="Show in ${title || "the book"}" onClick=${() => onCite(citation)}>
    ${title && html`<bdi>${title}</bdi>, `}p. ${citation.label}
  </button>`;
