import { tutorNews } from "./api.js";
import { useEffect, useLayoutEffect, useRef, useState } from "./view.js";

/**
 * Loads a value, and again when `dependencies` change. `value` is undefined until the first has come.
 *
 * `reload` keeps the value on show, even if it fails. So does polling: `pollMs(value)` gives the wait
 * before the next load, or nothing to stop. A hidden tab does not poll, and so keeps no book warm.
 * One that failed is tried again when the network returns, or the tutor becomes ready.
 * `load` is given a signal, which aborts when its value is no longer wanted.
 */
export function useLoad(load, dependencies, pollMs) {
  const key = JSON.stringify(dependencies);
  const [result, setResult] = useState({ key });
  const [round, setRound] = useState(0);
  const reload = () => setRound((count) => count + 1);
  const current = result.key === key ? result : {};

  useEffect(() => {
    const loading = new AbortController();
    const settle = (outcome) => loading.signal.aborted || setResult(outcome);
    load(loading.signal).then(
      (value) => settle({ key, value }),
      (error) => settle((last) => ({ key, value: last.key === key ? last.value : undefined, error })),
    );
    return () => loading.abort();
  }, [key, round]);

  useEffect(() => {
    const waitMs = current.value !== undefined && pollMs?.(current.value);
    if (!waitMs) return;
    const whenSeen = () => document.addEventListener("visibilitychange", reload);
    const timer = setTimeout(() => (document.hidden ? whenSeen() : reload()), waitMs);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", reload);
    };
  }, [result]);

  useEvent(window, "online", () => current.error && reload());
  useEvent(tutorNews, "ready", () => current.error && reload());

  return { value: current.value, error: current.error, reload, set: (value) => setResult({ key, value }) };
}

/** Runs what the user asked for, one at a time, and holds its error for display. */
export function useAction() {
  const [state, setState] = useState({ busy: false, error: null });
  // Not `state.busy`, which a second click in the same frame would not yet see.
  const running = useRef(false);
  async function run(action) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true, error: null });
    try {
      await action();
      setState({ busy: false, error: null });
    } catch (error) {
      setState({ busy: false, error });
    } finally {
      running.current = false;
    }
  }
  return { ...state, run };
}

export function useEvent(target, name, listener) {
  const latest = useRef();
  latest.current = listener;
  useLayoutEffect(() => {
    const listen = (event) => latest.current(event);
    target.addEventListener(name, listen);
    return () => target.removeEventListener(name, listen);
  }, [target, name]);
}

/** Listens for the user's return from another tab, by when what is on show may be out of date. */
export function useReturn(listener) {
  useEvent(document, "visibilitychange", () => document.hidden || listener());
}

/** The value, once it has stayed the same for a while. */
export function useSettled(value, delayMs) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [JSON.stringify(value)]);
  return settled;
}

/** The width of an element's content, in pixels. It is 0 until measured. */
export function useWidth(ref) {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(Math.floor(contentRect.width)));
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return width;
}

export function useTitle(title) {
  useEffect(() => {
    document.title = `${title} · Bookwarm`;
  }, [title]);
}

/** A ref whose element takes the focus when it appears. */
export function useFocus(options = { preventScroll: true }) {
  const ref = useRef();
  useLayoutEffect(() => ref.current?.focus(options), []);
  return ref;
}
