// The page is named after the `#`, so the server has only one to serve, and never sees an invitation's code.

import { useEvent } from "./hooks.js";
import { useLayoutEffect, useState } from "./view.js";

/** The steps of the page on show, if it takes any. */
let steps = null;
const isStep = () => steps && history.state?.stepsId === steps.id;

function parse() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { path, query: Object.fromEntries(new URLSearchParams(query)) };
}

/** `visit` counts navigations. As a key, it starts a page afresh when only the query has changed. */
export function useAddress() {
  const [address, setAddress] = useState(() => ({ ...parse(), visit: 0 }));
  useEvent(
    window,
    "hashchange",
    () => isStep() || setAddress(({ visit }) => ({ ...parse(), visit: visit + 1 })),
  );
  return address;
}

/**
 * Returns a function to call before a jump within a page, so that the browser's Back undoes the jump and does not
 * leave. `capture` gives what is on show, and Back and Forward hand that to `restore`.
 */
export function useSteps(capture, restore) {
  useLayoutEffect(() => {
    steps = { id: Math.random(), views: [], at: 0 };
    return () => (steps = null);
  }, []);
  useEvent(window, "popstate", () => {
    if (!isStep()) return;
    // The rest of the address, such as the conversation, is not undone.
    history.replaceState(history.state, "", steps.hash);
    steps.views[steps.at] = capture();
    steps.at = history.state.step;
    restore(steps.views[steps.at]);
  });
  return () => {
    steps.views[steps.at] = capture();
    remember({}, { stepsId: steps.id, step: steps.at });
    history.pushState({ ...history.state, step: ++steps.at }, "");
  };
}

/**
 * Notes a page's state in the address, for a reload or a bookmark. It is no navigation.
 * `state` is added to `history.state`, which a reload keeps and a link does not carry.
 */
export function remember(changes, state = {}) {
  const { path, query } = parse();
  const kept = String(
    new URLSearchParams(Object.entries({ ...query, ...changes }).filter(([, value]) => value)),
  );
  history.replaceState({ ...history.state, ...state }, "", `#/${path}${kept && `?${kept}`}`);
  if (steps) steps.hash = location.hash;
}

/** A link that the API gives from the server's root, as it can be sent to someone. */
export const inFull = (link) => new URL(`.${link}`, location.href).href;
