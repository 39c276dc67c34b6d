// Choices that stay in this browser.

import { storeIn } from "./storage.js";
import { useState } from "./view.js";

const preferences = storeIn("localStorage", "bookwarm.");

export const preference = (name, fallback) => preferences.get(name) ?? fallback;

export function usePreference(name, fallback) {
  const [value, setValue] = useState(() => preference(name, fallback));
  function choose(chosen) {
    setValue(chosen);
    preferences.set(name, chosen);
  }
  return [value, choose];
}
