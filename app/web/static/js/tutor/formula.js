// TeX, set by KaTeX, which is fetched when the first formula appears.

import { html, useLayoutEffect, useRef } from "../lib/view.js";

const STYLES = new URL("../../vendor/katex/katex.min.css", import.meta.url);
const OPTIONS = { maxSize: 10, strict: false };

let loading;

function loadKatex() {
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: STYLES }));
  return import("../../vendor/katex/katex.mjs");
}

/** What cannot be set stays as it was written. One on `display` may be too wide, and is scrolled by keys too. */
export function Formula({ tex, display = false }) {
  const element = useRef();
  useLayoutEffect(() => {
    const target = element.current;
    target.textContent = tex;
    (loading ??= loadKatex())
      .then(({ default: katex }) => katex.render(tex, target, { ...OPTIONS, displayMode: display }))
      .catch(() => (target.textContent = tex));
  }, [tex, display]);
  return html`<span ref=${element} class="formula ${display ? "display" : ""}" dir="ltr" data-tex=${tex}
    tabindex=${display ? 0 : undefined} />`;
}
