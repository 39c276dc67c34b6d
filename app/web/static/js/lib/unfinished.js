// What is typed but not yet sent. It outlasts a reload, and goes with the tab, or when its user signs out.

import { storeIn } from "./storage.js";
import { useState } from "./view.js";

const typed = storeIn("sessionStorage", "bookwarm.unfinished.");
let typist = null;

/** Someone whose session has only run out finds their work again, unless another user came in between. */
export function keepUnfinishedFor(userId) {
  typist = userId;
  for (const name of typed.names()) if (!name.startsWith(`${userId} `)) typed.remove(name);
}

export const forgetUnfinished = () => typed.names().forEach(typed.remove);

/** As `useState`, but it begins with what was left under this name. Setting an empty value forgets it. */
export function useUnfinished(name, otherwise = null) {
  const key = `${typist} ${name}`;
  const [value, setValue] = useState(() => typed.get(key) ?? otherwise);
  function keep(value) {
    setValue(value);
    if (value) typed.set(key, value);
    else typed.remove(key);
  }
  return [value, keep];
}
