// An answer's Markdown, built from its tokens as elements of our choosing. No HTML is ever parsed, so
// there is nothing to sanitise: markup that a book or a model writes is shown as the text it is.

import { Marked } from "../../vendor/marked/marked.esm.js";
import { html, useMemo } from "../lib/view.js";
import { Formula } from "./formula.js";

// A private-use character, which carries a mark's place through the parser.
const MARK = "\ue000";
const MARKS = / ?\ue000(\d+)\ue000/g;
// After a fence or a table's row, a mark would change how the line is parsed.
const ENDS_A_BLOCK = /(```|~~~|\|)$/;

const inline = (name, opening, pattern, fields) => ({
  name,
  level: "inline",
  start: (source) => source.match(opening)?.index,
  tokenizer(source) {
    const match = pattern.exec(source);
    if (match) return { type: name, raw: match[0], text: match.slice(1).find(Boolean), ...fields };
  },
});

const parser = new Marked({
  breaks: true,
  extensions: [
    inline("mark", /\ue000/, /^\ue000(\d+)\ue000/),
    // Stars between operands multiply, as in 2*3*4.
    inline("product", /[\w)]+\*+[\w(]/, /^([\w)]+(?:\*{1,2}[\w(]+)+)(?![*\w(])/),
    // No space inside the dollars and no digit after them, so that two prices are not a formula.
    inline("formula", /\$|\\\(/, /^\$(?![\s$])([^$\n]*[^\s$\\])\$(?!\d)|^\\\((.+?)\\\)/),
    inline("formula", /\$\$|\\\[/, /^\$\$([^$]+)\$\$|^\\\[([\s\S]+?)\\\]/, { display: true }),
  ],
  // Without these, the whole block after a `<div>` would lose its formatting.
  tokenizer: { html: () => undefined, tag: () => undefined },
});

/**
 * Each of `marks` is an element, `mark`, to be set after the first `end` code points of the text. `setWords` sets
 * what is neither code nor a formula.
 */
export function Markdown({ text, marks, setWords }) {
  const source = withMarks(text, marks);
  const tokens = useMemo(() => parser.lexer(source), [source]);
  return build(tokens, marks, setWords);
}

function withMarks(text, marks) {
  const points = [...text.replaceAll(MARK, "\ufffd")];
  marks.forEach(({ end }, place) => {
    const ending = points.slice(Math.max(end - 3, 0), end).join("");
    if (!ENDS_A_BLOCK.test(ending)) points[end - 1] += ` ${MARK}${place}${MARK}`;
  });
  return points.join("");
}

function build(tokens, marks, setWords) {
  const within = (token) => build(token.tokens, marks, setWords);
  const plain = (text) => text.replace(MARKS, "");
  // A formula or code cannot hold a mark, which so comes after it.
  const marked = (part, text) => [
    part,
    ...[...text.matchAll(MARKS)].map(([, place]) => [" ", marks[place].mark]),
  ];
  const cell = (tag) => (token) => html`<${tag} style=${{ textAlign: token.align }}>${within(token)}<//>`;
  return tokens.map((token) => {
    switch (token.type) {
      case "space":
        return null;
      case "text":
      case "escape":
      case "product":
        return token.tokens ? within(token) : setWords(plain(token.text));
      case "paragraph":
        return html`<p dir="auto">${within(token)}</p>`;
      case "heading":
        return html`<h3 dir="auto">${within(token)}</h3>`;
      case "blockquote":
        return html`<blockquote>${within(token)}</blockquote>`;
      case "strong":
      case "em":
      case "del":
        return html`<${token.type}>${within(token)}<//>`;
      case "br":
      case "hr":
        return html`<${token.type} />`;
      case "list":
        return html`<${token.ordered ? "ol" : "ul"} dir="auto" ...${token.ordered && { start: token.start }}>
          ${token.items.map((item) => html`<li>${within(item)}</li>`)}
        <//>`;
      case "table":
        return html`<div class="table" tabindex="0"><table dir="auto">
          <thead><tr>${token.header.map(cell("th"))}</tr></thead>
          <tbody>${token.rows.map((row) => html`<tr>${row.map(cell("td"))}</tr>`)}</tbody>
        </table></div>`;
      case "code":
        return marked(html`<pre dir="ltr" tabindex="0"><code>${plain(token.text)}</code></pre>`, token.text);
      case "codespan":
        return marked(html`<code dir="ltr">${plain(token.text)}</code>`, token.text);
      case "formula":
        return marked(html`<${Formula} tex=${plain(token.text)} display=${token.display} />`, token.text);
      case "mark":
        return marks[token.text].mark;
      // Links and images too: a book could have the model send a learner, or their words, anywhere.
      default:
        return marked(plain(token.raw), token.raw);
    }
  });
}
