// A book's text writes x^(n+1) and x_i for what its page sets above and below the line. So does an answer.

import { html } from "../lib/view.js";

const GROUP = String.raw`\((?:[^()]|\([^()]*\))*\)|\p{L}(?![\p{L}\p{N}_])|[-−]?\d+`;
// A subscript's base is a single letter or sign, which a name such as `file_a` is not.
const SCRIPT = new RegExp(
  String.raw`((?<=[\p{L}\p{N})\]∑∏∫₀-₉])\^(?:${GROUP})|(?<=(?:^|[^\p{L}\p{N}_])[\p{L}∑∏∫])_(?:${GROUP}))`,
  "u",
);

/** `show` is given each run of plain characters, in order. */
export function withScripts(text, show = (run) => run) {
  return text.split(SCRIPT).map((part, place) => {
    if (place % 2 === 0) return show(part);
    const script = part.slice(1).replace(/^\((.*)\)$/, "$1");
    return html`<${part[0] === "^" ? "sup" : "sub"}>${withScripts(script, show)}<//>`;
  });
}
