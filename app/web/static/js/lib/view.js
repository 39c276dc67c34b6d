// The view library. Whatever is put into an `html` template is text or a value, and never markup.

import htm from "../../vendor/htm/htm.mjs";
import { h } from "../../vendor/preact/preact.mjs";

export { createContext, h, render } from "../../vendor/preact/preact.mjs";
export * from "../../vendor/preact/hooks.mjs";

export const html = htm.bind(h);
