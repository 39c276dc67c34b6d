// Values that the browser keeps. Where storage is forbidden or full, they last only as long as the page.

/** `area` is "localStorage" or "sessionStorage". Names are given without the `prefix`. */
export function storeIn(area, prefix) {
  const unstored = new Map();
  function attempt(act, otherwise) {
    try {
      return act(window[area]);
    } catch {
      return otherwise?.();
    }
  }
  return {
    /** Null if there is none. */
    get: (name) => unstored.get(name) ?? attempt((kept) => JSON.parse(kept.getItem(prefix + name))) ?? null,
    set(name, value) {
      unstored.delete(name);
      attempt(
        (kept) => kept.setItem(prefix + name, JSON.stringify(value)),
        () => unstored.set(name, value),
      );
    },
    remove(name) {
      unstored.delete(name);
      attempt((kept) => kept.removeItem(prefix + name));
    },
    names() {
      const keys = (attempt(Object.keys) ?? []).filter((key) => key.startsWith(prefix));
      return [...new Set([...keys.map((key) => key.slice(prefix.length)), ...unstored.keys()])];
    },
  };
}
