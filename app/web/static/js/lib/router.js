// The page is named after the `#`, so the server has only one to serve, and never sees an invitation's code.

import { useEvent } from "./hooks.js";
import { useState } from "./view.js";

function parse() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { path, query: Object.fromEntries(new URLSearchParams(query)) };
}

/** `visit` counts navigations. As a key, it starts a page afresh when only the query has changed. */
export function useAddress() {
  const [address, setAddress] = useState(() => ({ ...parse(), visit: 0 }));
  useEvent(window, "hashchange", () => setAddress(({ visit }) => ({ ...parse(), visit: visit + 1 })));
  return address;
}

/**
 * Notes a page's state in the address, for a reload or a bookmark. It is no navigation.
 * `state` is kept in `history.state`, which a reload keeps and a link does not carry.
 */
export function remember(changes, state = history.state) {
  const { path, query } = parse();
  const kept = String(
    new URLSearchParams(Object.entries({ ...query, ...changes }).filter(([, value]) => value)),
  );
  history.replaceState(state, "", `#/${path}${kept && `?${kept}`}`);
}

/** A link that the API gives from the server's root, as it can be sent to someone. */
export const inFull = (link) => new URL(`.${link}`, location.href).href;
