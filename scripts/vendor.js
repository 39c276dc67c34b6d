// Copies what the pages and their tests use from node_modules into the committed vendor folders.

import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const PAGES = "app/web/static/vendor";
const TESTS = "tests/web/vendor";

const ICONS = `arrow-left arrow-up book-open chart-scatter check chevron-down chevron-left chevron-right
  chevron-up circle-alert circle-help copy download flame history info key-round letter-text library link
  list lock log-out message-square pause pencil play plus refresh-cw search skip-back skip-forward square
  text-quote text-search thumbs-down thumbs-up trash-2 triangle-alert upload user users volume-2 x zoom-in
  zoom-out`.split(/\s+/);

const installed = (...path) => join("node_modules", ...path);

/** Copies files or folders of a package, and its licence, side by side. */
function copy(name, target, paths, filter) {
  const licences = readdirSync(installed(name)).filter((file) => /^(LICENSE|NOTICE)/.test(file));
  for (const path of [...paths, ...licences]) {
    cpSync(installed(name, path), join(target, basename(path)), { recursive: true, filter });
  }
}

function edit(path, pattern, replacement) {
  const text = readFileSync(path, "utf8");
  const edited = text.replace(pattern, replacement);
  if (edited === text) throw new Error(`${path} no longer holds ${pattern}.`);
  writeFileSync(path, edited);
}

function iconShapes(name) {
  const svg = readFileSync(installed("lucide-static/icons", `${name}.svg`), "utf8");
  return [...svg.matchAll(/<(\w+) ([^>]*)\/>/g)].map(([, tag, attributes]) => [
    tag,
    Object.fromEntries([...attributes.matchAll(/([\w-]+)="([^"]*)"/g)].map((match) => match.slice(1))),
  ]);
}

for (const folder of [PAGES, TESTS]) rmSync(folder, { recursive: true, force: true });

copy("preact", `${PAGES}/preact`, ["dist/preact.mjs", "hooks/dist/hooks.mjs"]);
// A bare name needs an import map, which would be an inline script.
edit(`${PAGES}/preact/hooks.mjs`, 'from"preact"', 'from"./preact.mjs"');
copy("htm", `${PAGES}/htm`, ["dist/htm.mjs"]);
copy("eventsource-parser", `${PAGES}/eventsource-parser`, ["dist/index.js", "dist/stream.js"]);
copy("marked", `${PAGES}/marked`, ["lib/marked.esm.js"]);
copy(
  "katex",
  `${PAGES}/katex`,
  ["dist/katex.mjs", "dist/katex.min.css", "dist/fonts"],
  (path) => !/\.(ttf|woff)$/.test(path),
);
// The legacy build also runs in browsers that are a few versions behind, as a school's often are.
copy(
  "pdfjs-dist",
  `${PAGES}/pdfjs`,
  ["legacy/build/pdf.min.mjs", "legacy/build/pdf.worker.min.mjs", "cmaps", "iccs", "standard_fonts", "wasm"],
  // Left out: a PDF's own scripts, slow twins of the decoders, and a GPL stand-in for the system's Arial.
  (path) => !/quickjs|nowasm|liberation/i.test(path),
);
copy("swagger-ui-dist", `${PAGES}/swagger-ui`, [
  "swagger-ui-bundle.js",
  "swagger-ui-bundle.js.LICENSE.txt",
  "swagger-ui.css",
]);
copy(
  "@fontsource-variable/literata",
  `${PAGES}/literata`,
  ["latin-wght-normal", "latin-wght-italic", "latin-ext-wght-normal"].map(
    (cut) => `files/literata-${cut}.woff2`,
  ),
);
copy("lucide-static", `${PAGES}/lucide`, []);
const icons = ICONS.map((name) => `  "${name}": ${JSON.stringify(iconShapes(name))},\n`);
writeFileSync(`${PAGES}/lucide/icons.js`, `export default {\n${icons.join("")}};\n`);

copy("axe-core", `${TESTS}/axe`, ["axe.min.js"]);
