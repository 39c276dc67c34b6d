// The server's time. Saves are ordered by it, since a school's computer may be hours out.

import { storeIn } from "./storage.js";

// The `Date` header is only good to a second or two. Following it more closely could reorder our own saves.
const TOLERANCE_MS = 5000;

const clock = storeIn("localStorage", "bookwarm.clock.");
const lagMs = () => clock.get("lag") ?? 0;

export const serverNow = () => Date.now() + lagMs();

/** Learns from the response to a request that was sent at `sentAt`, by this computer's clock. */
export function setClockBy(response, sentAt) {
  const answeredAt = Date.parse(response.headers.get("Date"));
  const [least, most] = [answeredAt - Date.now(), answeredAt - sentAt];
  if (lagMs() < least - TOLERANCE_MS || lagMs() > most + TOLERANCE_MS) clock.set("lag", least);
}
