// Who is signed in. The server may end a session or change a role at any moment, and tells no page.

import { restoreSession, sessionDoubts } from "./api.js";
import { useEvent, useLoad, useReturn } from "./hooks.js";
import { useRef } from "./view.js";

/**
 * As `useLoad`, of the user or null. It asks again whenever the answer could show: on a refusal, on going to
 * another page, and on coming back to the tab. `hasEnded` tells a session that ended from one that was left.
 */
export function useSession() {
  const session = useLoad(restoreSession, []);
  useEvent(sessionDoubts, "doubt", session.reload);
  useEvent(window, "hashchange", () => session.value && session.reload());
  useReturn(session.reload);

  const wasSignedIn = useRef(false);
  wasSignedIn.current ||= Boolean(session.value);
  function set(user) {
    wasSignedIn.current = Boolean(user);
    session.set(user);
  }
  return { ...session, set, hasEnded: wasSignedIn.current && !session.value };
}
