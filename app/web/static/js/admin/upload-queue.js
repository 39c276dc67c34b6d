// Files are sent one after another. The queue and its results outlast the page that shows them.

import { ApiError, api, sendFile } from "../lib/api.js";
import { useEvent } from "../lib/hooks.js";
import { useState } from "../lib/view.js";

const changes = new EventTarget();
let uploads = [];
let queue = Promise.resolve();
let sender = null;

function set(changed) {
  uploads = changed;
  changes.dispatchEvent(new Event("change"));
}
const update = (file, change) =>
  set(uploads.map((each) => (each.file === file ? { ...each, ...change } : each)));

/** It is stopped if it is on its way. */
function dismiss(file) {
  uploads.find((each) => each.file === file)?.stopping.abort();
  set(uploads.filter((each) => each.file !== file));
}

async function send(file, signal) {
  if (signal.aborted) return;
  try {
    await requireAllowed(file);
    const onProgress = (share) => update(file, { share });
    const { body: book, status } = await sendFile("/books", { file }, { onProgress, signal });
    update(file, { book, wasHeld: status === 200 });
    changes.dispatchEvent(new Event("added"));
  } catch (error) {
    update(file, { error });
  }
}

/** A refusal that comes while a file is being sent can look like a lost connection, so it is asked for first. */
async function requireAllowed(file) {
  const { max_file_bytes } = await api.get("/me/uploads");
  if (!max_file_bytes) throw new ApiError("Only an admin or a teacher may add books here.", 403);
  if (file.size > max_file_bytes) {
    const limit = `${Number((max_file_bytes / 2 ** 20).toPrecision(4))} MB`;
    throw new ApiError(`The file is too large: the limit is ${limit}. Split or compress it.`, 413);
  }
}

function add([...files]) {
  const added = files.map((file) => ({ file, share: 0, stopping: new AbortController() }));
  set([...uploads.filter(({ file }) => !files.includes(file)), ...added]);
  for (const { file, stopping } of added) queue = queue.then(() => send(file, stopping.signal));
}

/** Whether the fault was not the file's. Sending it twice does no harm, since the server knows its content. */
export const mayRetry = ({ status }) => ![413, 422].includes(status);

/** The next person must neither see these nor send the rest. */
export const forgetUploads = () => uploads.forEach(({ file }) => dismiss(file));

/** Someone whose session has only run out finds theirs again, unless another user came in between. */
export function keepUploadsFor(userId) {
  if (userId !== sender) forgetUploads();
  sender = userId;
}

/** An upload has its `file` and the `share` that is sent. It ends with an `error`, or a `book` and `wasHeld`. */
export function useUploads(onAdded) {
  const [shown, setShown] = useState(uploads);
  useEvent(changes, "change", () => setShown(uploads));
  useEvent(changes, "added", onAdded);
  return { uploads: shown, add, dismiss };
}

addEventListener("online", () =>
  add(uploads.filter(({ error }) => error?.status === 0).map(({ file }) => file)),
);
addEventListener(
  "beforeunload",
  (event) => uploads.some(({ book, error }) => !book && !error) && event.preventDefault(),
);
