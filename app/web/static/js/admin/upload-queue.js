// Files are sent one after another. The queue and its results outlast the page that shows them.

import { sendFile } from "../lib/api.js";
import { quoted } from "../lib/format.js";
import { useEvent } from "../lib/hooks.js";
import { useState } from "../lib/view.js";

const changes = new EventTarget();
let uploads = [];
let queue = Promise.resolve();

function set(changed) {
  uploads = changed;
  changes.dispatchEvent(new Event("change"));
}
const update = (file, change) =>
  set(uploads.map((each) => (each.file === file ? { ...each, ...change } : each)));
const dismiss = (file) => set(uploads.filter((each) => each.file !== file));

async function send(file) {
  if (!uploads.some((each) => each.file === file)) return;
  try {
    const { body: book, status } = await sendFile("/books", { file }, (share) => update(file, { share }));
    if (status === 200)
      update(file, { tone: "info", outcome: `It is here already, as ${quoted(book.title)}.` });
    else dismiss(file);
    changes.dispatchEvent(new Event("added"));
  } catch (error) {
    update(file, { tone: "error", outcome: error.message });
  }
}

function add([...files]) {
  set([...uploads, ...files.map((file) => ({ file, share: 0 }))]);
  for (const file of files) queue = queue.then(() => send(file));
}

/** For when someone signs out. The next person must neither see these nor send the rest. */
export const forgetUploads = () => set([]);

/** An upload has its `file` and the `share` that is sent, and at its end an `outcome` with a `tone`. */
export function useUploads(onAdded) {
  const [shown, setShown] = useState(uploads);
  useEvent(changes, "change", () => setShown(uploads));
  useEvent(changes, "added", onAdded);
  return { uploads: shown, add, dismiss };
}

addEventListener(
  "beforeunload",
  (event) => uploads.some(({ outcome }) => !outcome) && event.preventDefault(),
);
