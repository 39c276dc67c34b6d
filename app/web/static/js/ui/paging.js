import { number } from "../lib/format.js";
import { html } from "../lib/view.js";
import { IconButton } from "./icon.js";

/** Turns the pages of a list that has the newest first. `onTurn` is given the new offset. */
export function Paging({ offset, size, total, onTurn }) {
  const turn = (icon, label, to) => {
    const possible = 0 <= to && to < total;
    return html`<${IconButton} icon=${icon} label=${label} aria-disabled=${!possible}
      onClick=${() => possible && onTurn(to)} />`;
  };
  return html`<div class="paging">
    <small role="status">${number(offset + 1)}–${number(Math.min(offset + size, total))} of ${number(total)}</small>
    ${turn("chevron-left", "Newer", offset - size)}${turn("chevron-right", "Older", offset + size)}
  </div>`;
}
