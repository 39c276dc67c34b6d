// Says that the tutor is not ready yet, and tells the rest of the page when it is.

import { api, tutorNews } from "../lib/api.js";
import { useHelperModels } from "../lib/helper-models.js";
import { useEvent, useLoad } from "../lib/hooks.js";
import { html, useEffect, useState } from "../lib/view.js";
import { Bar } from "./figures.js";
import { Notice } from "./notices.js";

const POLL_MS = 1500;

let isStarting = false;

/** For a part that would otherwise repeat, as its own failure, what `TutorStatus` says. */
export function useIsStarting() {
  const [, redraw] = useState(isStarting);
  useEvent(tutorNews, "starting", () => redraw(true));
  useEvent(tutorNews, "ready", () => redraw(false));
  return isStarting;
}

/** Whether there is a language model, or will be once the server has started. */
export function useHasModel() {
  const { value: status, reload } = useLoad(() => api.get("/status"), []);
  useEvent(tutorNews, "ready", reload);
  return Boolean(status && !status.absent_because);
}

/** The cause of a wait, and that there is no language model, are shown only to an admin, who can mend them. */
export function TutorStatus({ isAdmin }) {
  const pollMs = ({ state }) => state !== "ready" && POLL_MS;
  const { value: status, reload } = useLoad(() => api.get("/status"), [], pollMs);
  useEvent(tutorNews, "doubt", reload);
  const starting = status && status.state !== "ready";
  useEffect(() => {
    if (!status || starting === isStarting) return;
    isStarting = starting;
    tutorNews.dispatchEvent(new Event(starting ? "starting" : "ready"));
  }, [starting]);

  const words = starting ? status.message : isAdmin && status?.absent_because;
  const helpers = isAdmin && status && !starting && html`<${HelpersDown} />`;
  if (!words) return helpers;
  return html`<aside class="tutor-status" aria-label="The tutor’s status">
    <${Notice} tone=${status.state === "waiting" ? "warning" : "info"}>
      <p>${words} ${isAdmin && status.cause} ${starting && "You can read meanwhile."}</p>
      ${status.progress !== null && html`<${Bar} share=${status.progress} />`}
    <//>
  </aside>${helpers}`;
}

function HelpersDown() {
  const down = useHelperModels().value?.filter(({ cause }) => cause);
  if (!down?.length) return null;
  return html`<aside class="tutor-status" aria-label="Helper models that are not working">
    <${Notice} tone="warning">
      <p>
        ${down.map(({ title, loss }) => `The ${title} is not working. ${loss} `)}
        <a href="#/admin/telemetry">See why</a>
      </p>
    <//>
  </aside>`;
}
