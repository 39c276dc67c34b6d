// A button that goes once it is pressed would take the focus with it, and leave a keyboard at the top of the page.

const REGIONS = "[tabindex], [role=tabpanel], form, section, dialog, main";

/** When the element that has the focus is removed and nothing else takes it, the nearest region that is left does. */
export function keepFocus() {
  let trail = [];
  document.addEventListener("focusin", (event) => (trail = event.composedPath()));
  // Some browsers tell of a removal too, just before it.
  document.addEventListener("focusout", ({ target }) =>
    queueMicrotask(() => target === trail[0] && target.isConnected && (trail = [])),
  );
  new MutationObserver(() => {
    if (!trail.length || trail[0].isConnected || document.activeElement !== document.body) return;
    const region = trail.find((element) => element.isConnected && element.matches?.(REGIONS));
    trail = [];
    if (!region?.hasAttribute("tabindex")) region?.setAttribute("tabindex", "-1");
    region?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
