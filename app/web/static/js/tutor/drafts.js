// Sends the question as it is typed, so that the server has read most of it by the time it is asked.

import { useEffect, useRef } from "../lib/view.js";

const PAUSE_MS = 300;
// Someone who types without a pause has theirs sent at the end of a word, this often.
const STEADY_MS = 1000;
const FEWEST_CHARS = 12;

/** `asked` is null while there is nothing to send. `send` resolves to whether the server wants more. */
export function useDrafts(asked, typed, send) {
  const state = useRef({ wanted: true, sentAt: 0, sent: null }).current;
  const key = JSON.stringify(asked);
  useEffect(() => {
    if (!asked || !state.wanted || key === state.sent) return;
    const ended = /[?？؟]$/.test(asked.question);
    if (!ended && asked.question.length < FEWEST_CHARS) return;
    const due = ended || (typed.endsWith(" ") && Date.now() - state.sentAt >= STEADY_MS);
    const timer = setTimeout(
      () => {
        Object.assign(state, { sent: key, sentAt: Date.now() });
        // A draft that is lost costs only time, and the question itself will show any fault.
        send(asked).then(
          (wanted) => (state.wanted = wanted),
          () => {},
        );
      },
      due ? 0 : PAUSE_MS,
    );
    return () => clearTimeout(timer);
  }, [key, typed]);
}
