// A double click, a double tap or a held Enter presses a button once.
//
// By the second press the first has often had its effect, and Stop has become Start, or another row or a
// dialog has come under the pointer. So the second is dropped wherever it lands.

/** A button that is meant to be pressed in a run, such as one that turns a page, says so with `data-repeats`. */
const PRESSED_ONCE = ":is(button, a[href]):not([data-repeats])";
// Not every browser counts taps as it counts clicks.
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 24;

export function dropDoublePresses() {
  /** The last click that went through, if it pressed such a button. */
  let first = null;
  const isSecond = (event) => first && (event.detail > 1 || isSecondTap(first, event));
  const listen = (name, listener) => addEventListener(name, listener, { capture: true });

  listen("click", (event) => {
    if (!event.isTrusted) return;
    if (!isSecond(event)) first = event.target.closest(PRESSED_ONCE) && event;
    else {
      event.preventDefault();
      event.stopPropagation();
    }
  });
  // It would take the focus from where the first has put it.
  listen("mousedown", (event) => isSecond(event) && event.preventDefault());
  listen("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && event.target.closest(PRESSED_ONCE)) event.preventDefault();
  });
}

const isSecondTap = (first, next) =>
  next.pointerType === "touch" &&
  next.timeStamp - first.timeStamp < DOUBLE_TAP_MS &&
  Math.hypot(next.clientX - first.clientX, next.clientY - first.clientY) < DOUBLE_TAP_PX;
