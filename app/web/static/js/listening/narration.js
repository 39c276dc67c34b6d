// Reading aloud, a sentence at a time. To pause is to fall silent and keep the place, which works in every
// browser, as `speechSynthesis.pause` does not.

import { useEvent } from "../lib/hooks.js";
import { usePreference } from "../lib/preferences.js";
import { useLayoutEffect, useState } from "../lib/view.js";
import { say, voiceFor } from "./voices.js";

/** Fires "start", at which any other narration stops. */
const floor = new EventTarget();

/**
 * `open` resolves to a script: its `language`, its `sentences`, each with its `words`, and optionally the `first`
 * to say, and `next`, which resolves to the script that follows or to null.
 */
export function useNarration(open) {
  // Null while stopped. Until a script has come, it has the function that will `load` one.
  const [state, setState] = useState(null);
  const [error, setError] = useState(null);
  const [rate, setRate] = usePreference("speech rate", 1);
  const { load, script, at, isPaused } = state ?? {};
  const sentence = script?.sentences[at];
  const stop = () => setState(null);
  useEvent(floor, "start", stop);
  useEvent(window, "pagehide", stop);

  async function advance(signal) {
    if (sentence) {
      await say(sentence.words, { voice: script.voice, rate, signal });
      return { script, at: at + 1 };
    }
    const next = await (load ?? script.next)?.();
    return next && { script: { ...next, voice: await voiceFor(next.language) }, at: next.first ?? 0 };
  }
  useLayoutEffect(() => {
    if (!state || isPaused) return;
    const stale = new AbortController();
    advance(stale.signal).then(
      (next) => stale.signal.aborted || setState(next ?? null),
      (cause) => stale.signal.aborted || (stop(), setError(cause)),
    );
    return () => stale.abort();
  }, [state, rate]);

  function start() {
    floor.dispatchEvent(new Event("start"));
    setError(null);
    setState({ load: open });
  }
  return {
    isOn: Boolean(state),
    isPaused,
    sentence,
    error,
    rate,
    setRate,
    stop,
    toggle: () => (state ? setState({ ...state, isPaused: !isPaused }) : start()),
    skip: (sentences) => script && setState({ ...state, at: Math.max(at + sentences, 0) }),
    dismiss: () => setError(null),
  };
}
