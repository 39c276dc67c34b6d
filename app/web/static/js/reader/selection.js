// What the learner has selected on the book's pages, as the API takes it.

import { useEvent } from "../lib/hooks.js";
import { useState } from "../lib/view.js";
import { spanOf } from "./offsets.js";

const MAX_SELECTION_CHARS = 4000;
const LEAD_CHARS = 60;

/** The `text` that is selected in the pane, the `page` where it begins, and the words `before` it. Or null. */
export function useSelection(pane) {
  const [selected, setSelected] = useState(null);
  useEvent(document, "selectionchange", () => setSelected(selectedIn(pane.current, getSelection())));
  return selected;
}

function selectedIn(pane, selection) {
  if (selection.isCollapsed) return null;
  const page = [...pane.querySelectorAll("[data-page]")].find((page) => selection.containsNode(page, true));
  if (!page) return null;
  const { text, before } = ("text" in page.dataset ? asStored : asPrinted)(selection, page);
  if (!text.trim()) return null;
  return {
    text: [...text.trim()].slice(0, MAX_SELECTION_CHARS).join(""),
    page: Number(page.dataset.page),
    before: [...before].slice(-LEAD_CHARS).join(""),
  };
}

/** The page's own text, from which a formula, a picture or a table differs once it is drawn. */
function asStored(selection, page) {
  const { start, end } = spanOf(selection.getRangeAt(0), page) ?? { start: 0, end: 0 };
  const points = [...page.dataset.text];
  return { text: points.slice(start, end).join(""), before: points.slice(0, start).join("") };
}

function asPrinted(selection, page) {
  const { startContainer, startOffset } = selection.getRangeAt(0);
  const lead = new Range();
  lead.setStart(page, 0);
  lead.setEnd(startContainer, startOffset);
  return { text: String(selection).replace(/\s+/g, " "), before: String(lead) };
}
