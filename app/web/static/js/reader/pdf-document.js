// pdf.js, fetched when the first PDF is opened.

import { fetchRange, fetchRangeAtLast } from "./pdf-ranges.js";

const VENDOR = new URL("../../vendor/pdfjs/", import.meta.url);
const RANGE_BYTES = 256 * 1024;
// Phones refuse larger canvases, and show a blank page.
const MAX_CANVAS_PIXELS = 2 ** 24;

let started;

async function start() {
  const pdfjs = await import("../../vendor/pdfjs/pdf.min.mjs");
  const address = `${VENDOR}pdf.worker.min.mjs`;
  // The page's policy takes a script's address only from a named source. This one knows a single address.
  const trusted = window.trustedTypes?.createPolicy("pdf-worker", { createScriptURL: () => address });
  const port = new Worker(trusted?.createScriptURL("") ?? address, { type: "module" });
  const broken = new Promise((_, reject) => {
    port.onerror = () => reject(new Error("The viewer did not load. Load this page again."));
  });
  return { pdfjs, worker: new pdfjs.PDFWorker({ port }), broken };
}

/** Fetches only the bytes that the pages in view need. Aborting `signal` frees the document. */
export async function openPdf(url, signal, onTrouble) {
  // The bytes come first: a browser remembers a script that failed to load until the page is loaded again.
  const first = await fetchRange(url, 0, RANGE_BYTES, signal);
  const { pdfjs, worker, broken } = await (started ??= start());
  signal.throwIfAborted();
  const range = new pdfjs.PDFDataRangeTransport(first.total ?? first.bytes.length, first.bytes, true);
  range.requestDataRange = async (begin, end) => {
    const bytes = await fetchRangeAtLast(url, begin, end, signal, onTrouble);
    if (bytes) range.onDataRange(begin, bytes);
  };
  const task = pdfjs.getDocument({
    range,
    worker,
    disableAutoFetch: true,
    disableStream: true,
    rangeChunkSize: RANGE_BYTES,
    cMapUrl: `${VENDOR}cmaps/`,
    iccUrl: `${VENDOR}iccs/`,
    standardFontDataUrl: `${VENDOR}standard_fonts/`,
    wasmUrl: `${VENDOR}wasm/`,
  });
  signal.addEventListener("abort", () => task.destroy());
  return Promise.race([task.promise, broken]);
}

/** Height over width, as the page is displayed. */
export function proportionOf(page) {
  const { width, height } = page.getViewport({ scale: 1 });
  return height / width;
}

/** Returns the page's picture, and the invisible text that lies over it to be selected and read aloud. */
export async function drawPage(page, width, signal) {
  const { pdfjs } = await started;
  signal.throwIfAborted();
  const viewport = page.getViewport({ scale: width / page.getViewport({ scale: 1 }).width });
  const sharpness = Math.min(
    devicePixelRatio,
    Math.sqrt(MAX_CANVAS_PIXELS / (viewport.width * viewport.height)),
  );

  const canvas = document.createElement("canvas");
  canvas.width = Math.floor(viewport.width * sharpness);
  canvas.height = Math.floor(viewport.height * sharpness);
  const drawing = page.render({ canvas, viewport, transform: [sharpness, 0, 0, sharpness, 0, 0] });
  signal.addEventListener("abort", () => drawing.cancel());
  await drawing.promise;

  const container = document.createElement("div");
  container.className = "text-layer";
  container.style.setProperty("--total-scale-factor", viewport.scale * viewport.userUnit);
  await new pdfjs.TextLayer({ textContentSource: page.streamTextContent(), container, viewport }).render();
  signal.throwIfAborted();
  return [canvas, container];
}
