import { createContext } from "../lib/view.js";

/** The book that quotes and page numbers belong to: its `id`, `language` and page `labels`. Null among many. */
export const OpenBook = createContext(null);
