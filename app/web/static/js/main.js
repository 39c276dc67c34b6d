import { App } from "./app.js";
import { dropDoublePresses } from "./lib/double-press.js";
import { keepFocus } from "./lib/focus.js";
import { applyTheme } from "./lib/theme.js";
import { html, render } from "./lib/view.js";

applyTheme();
keepFocus();
dropDoublePresses();
render(html`<${App} />`, document.getElementById("app"));
