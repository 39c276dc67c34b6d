import { save } from "../lib/api.js";
import { useAction } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { Icon } from "./icon.js";

/**
 * Returns `button(label, address, name)`, which saves a file under that name, and the last one's `error`.
 * A plain link would fail out of the page's sight.
 */
export function useDownload() {
  const { busy, error, run } = useAction();
  const button = (label, address, name) =>
    html`<button aria-disabled=${busy} onClick=${() => run(() => save(address, name))}>
      <${Icon} name="download" />${label}
    </button>`;
  return { button, error };
}
