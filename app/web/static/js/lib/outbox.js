// Saves that must reach the server, whatever becomes of the page or the connection.
//
// A save is the body of a PUT with the time `at` which it was made, and the server keeps the latest for each
// path. So one may arrive twice or late, from any tab, and do no harm. Until the server has answered, it waits
// in this browser under its user's id.

import { errorOf, sessionDoubts, url } from "./api.js";
import { serverNow, setClockBy } from "./clock.js";
import { useEvent } from "./hooks.js";
import { storeIn } from "./storage.js";
import { useState } from "./view.js";

const PAUSE_MS = 800;
const RETRY_MS = 5000;
const PATIENCE_MS = 20_000;
const ABANDONED_MS = 30 * 86_400_000;
// The save can never succeed: what it belongs to is gone or closed, or it is not valid.
const FINAL_STATUSES = [404, 409, 422];

/** Each is named by its user's id and its path, so that tabs never write over each other's. */
const saves = storeIn("localStorage", "bookwarm.outbox.");
const news = new EventTarget();
/** Null while nobody is signed in. */
let sender = null;
let timer;
let lastMadeAt = 0;

/** From here on, only this user's saves are read, added to and sent. */
export function openOutbox(userId) {
  sender = userId ? { userId, csrfToken: null, isStalled: false } : null;
  deliver();
}

export function saveSoon(path, body) {
  lastMadeAt = Math.max(serverNow(), lastMadeAt + 1);
  saves.set(sender.userId + path, { ...body, at: new Date(lastMadeAt).toISOString() });
  deliverAfter(PAUSE_MS);
  announce();
}

/**
 * Call it before asking the server for what is saved under `prefix`, since a save may be delivered, and leave
 * the outbox, while the answer is on its way. The function that it returns takes a path and the time of the
 * server's copy, and gives the save that is newer than that, if there is one.
 */
export function unsentUnder(prefix) {
  const { userId } = sender;
  const before = new Map(pathsOf(userId, prefix).map((path) => [path, saves.get(userId + path)]));
  return (path, savedAt) => {
    const save = saves.get(userId + path) ?? before.get(path);
    return save && !(Date.parse(savedAt) > Date.parse(save.at)) ? save : null;
  };
}

/** How the saves under `prefix` are faring. `refusal` is the error of one that the server would not take. */
export function useOutbox(prefix) {
  const [{ refusal }, setHeard] = useState({});
  useEvent(news, "change", ({ detail }) =>
    setHeard((heard) => (detail?.path.startsWith(prefix) ? detail : { ...heard })),
  );
  const isWaiting = pathsOf(sender.userId, prefix).length > 0;
  return { isWaiting, isStalled: isWaiting && sender.isStalled, refusal };
}

/** Sends what is waiting without the usual pause. Whatever does not get through is tried again. */
export async function deliver() {
  const from = sender;
  clearTimeout(timer);
  if (!from) return;
  try {
    from.csrfToken ??= await checkIn(from.userId);
    await Promise.all(pathsOf(from.userId).map((path) => send(from, path)));
    from.isStalled = false;
  } catch {
    Object.assign(from, { csrfToken: null, isStalled: true });
    if (from === sender) deliverAfter(RETRY_MS);
  }
  announce();
}

function deliverAfter(delayMs) {
  clearTimeout(timer);
  timer = setTimeout(deliver, delayMs);
}

const announce = (detail) => news.dispatchEvent(new CustomEvent("change", { detail }));

const pathsOf = (userId, prefix = "/") =>
  saves
    .names()
    .filter((name) => name.startsWith(userId + prefix))
    .map((name) => name.slice(userId.length));

/**
 * Resolves to the CSRF token of this user's session. Someone else may sign in from another tab at any moment,
 * and the server refuses the token beside their cookie, so no save is ever taken for theirs.
 */
async function checkIn(userId) {
  const sentAt = Date.now();
  const response = await fetch(url("/session"), { signal: AbortSignal.timeout(PATIENCE_MS) });
  const session = await response.json();
  if (session.user?.id !== userId) {
    sessionDoubts.dispatchEvent(new Event("doubt"));
    throw new Error("The session is not this user’s.");
  }
  setClockBy(response, sentAt);
  for (const name of saves.names().filter((name) => !name.startsWith(userId))) {
    if (serverNow() - Date.parse(saves.get(name)?.at) > ABANDONED_MS) saves.remove(name);
  }
  return session.csrf_token;
}

async function send({ userId, csrfToken }, path) {
  const save = saves.get(userId + path);
  if (!save) return;
  const response = await fetch(url(path), {
    method: "PUT",
    headers: { "Content-Type": "application/json", "X-CSRF-Token": csrfToken },
    body: JSON.stringify(save),
    keepalive: true,
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  // A proxy or a network's sign-in page may answer in the server's place, with any status but no problem document.
  const problem = response.status === 204 ? null : await response.json();
  if (problem && !FINAL_STATUSES.includes(problem.status)) throw new Error(problem.detail);
  if (saves.get(userId + path)?.at === save.at) saves.remove(userId + path);
  if (problem) announce({ path, refusal: errorOf(problem) });
}

addEventListener("online", deliver);
addEventListener("pagehide", deliver);
document.addEventListener("visibilitychange", () => {
  // While the page was away, the computer may have slept and had its clock set.
  if (sender && !document.hidden) sender.csrfToken = null;
  deliver();
});
