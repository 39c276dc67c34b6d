// Figures as people read them. One that was not measured is a dash, never 0.

const UNKNOWN = "–";
const SPANS_S = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3600, minute: 60 };
const relativeTime = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

const known = (format) => (value) => (value == null ? UNKNOWN : format(value));

export const number = known((value) => value.toLocaleString("en"));
export const compact = known((value) => value.toLocaleString("en", { notation: "compact" }));
export const percent = known((share) => `${Math.round(share * 100)}%`);
/** Rounded down, so that 100% means finished. */
export const percentDone = (share) => `${Math.floor(share * 100)}%`;
export const count = (amount, one, many = `${one}s`) => `${number(amount)} ${amount === 1 ? one : many}`;

export const duration = known((ms) =>
  ms < 999.5
    ? `${Math.round(ms)}\u00a0ms`
    : `${number(Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0)))}\u00a0s`,
);

export const bytes = known((amount) =>
  amount < 2 ** 30
    ? `${number(Math.round(amount / 2 ** 20))}\u00a0MB`
    : `${(amount / 2 ** 30).toFixed(1)}\u00a0GB`,
);

export const moment = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const day = (time, timeZone) =>
  new Date(time).toLocaleDateString(undefined, { dateStyle: "medium", timeZone });

export const listed = (things) => new Intl.ListFormat("en-GB").format(things);

/** As in "3 days ago" or "in 10 minutes". */
export function relative(time) {
  const seconds = (new Date(time) - Date.now()) / 1000;
  const [unit, span] = Object.entries(SPANS_S).find(([, span]) => Math.abs(seconds) >= 0.95 * span) ?? [];
  if (!unit) return seconds > 5 ? "in a moment" : "just now";
  return relativeTime.format(Math.round(seconds / span), unit);
}

export const sentence = (text) =>
  text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");

/** Keeps a name in right-to-left script from reordering the sentence around it. */
export const quoted = (name) => `“\u2068${name}\u2069”`;

/** What was typed into a search box may have quotation marks of its own. */
export const quotedSearch = (typed) => (/["“„«「]/.test(typed) ? `\u2068${typed}\u2069` : quoted(typed));
