// A file's bytes, a range at a time. pdf.js would give up on a range for good after one failure, and leave
// its pages blank, so each is asked for until it comes.

import { ApiError, request } from "../lib/api.js";

const RETRY_MS = 2000;
const STALLED = "Some pages cannot be fetched. They will appear when the connection is back.";

/** Its `total` is null if a proxy has sent the whole file in place of the range. */
export async function fetchRange(url, begin, end, signal) {
  const response = await request("GET", url, undefined, {
    signal,
    headers: { Range: `bytes=${begin}-${end - 1}` },
  });
  const total = Number(response.headers.get("Content-Range")?.split("/")[1]) || null;
  return { bytes: new Uint8Array(await response.arrayBuffer()), total };
}

/** `onTrouble` is given an error while the range is held up, and null when it has come. */
export async function fetchRangeAtLast(url, begin, end, signal, onTrouble) {
  while (!signal.aborted) {
    try {
      const { bytes, total } = await fetchRange(url, begin, end, signal);
      onTrouble(null);
      return total ? bytes : bytes.slice(begin, end);
    } catch (error) {
      if (signal.aborted) break;
      const isFinal = error.status === 403 || error.status === 404;
      onTrouble(isFinal ? error : new ApiError(STALLED));
      if (isFinal) break;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  return null;
}
