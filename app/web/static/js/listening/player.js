import { html, useRef } from "../lib/view.js";
import { Select } from "../ui/forms.js";
import { IconButton } from "../ui/icon.js";
import { Notice } from "../ui/notices.js";
import { canSpeak } from "./voices.js";

const RATES = [0.75, 1, 1.25, 1.5, 2].map((rate) => [rate, `${rate}×`]);

/** One button starts, pauses and resumes, and so keeps the focus throughout. The others appear beside it. */
export function Player({ label, narration }) {
  const { isOn, isPaused, error, rate, setRate, toggle, skip, stop, dismiss } = narration;
  const player = useRef();
  if (!canSpeak) return null;
  const [icon, action] = !isOn ? ["volume-2", label] : isPaused ? ["play", "Resume"] : ["pause", "Pause"];
  function close() {
    player.current.querySelector(".toggle").focus();
    stop();
    dismiss();
  }
  return html`<div ref=${player} class="player ${isOn || error ? "open" : ""}" role=${isOn ? "group" : undefined}
    aria-label=${isOn ? "Reading aloud" : undefined} onKeyDown=${({ key }) => key === "Escape" && close()}>
    <${IconButton} class="toggle" icon=${icon} label=${action} onClick=${toggle} />
    ${
      isOn &&
      html`
        <${IconButton} icon="skip-back" label="Previous sentence" data-repeats onClick=${() => skip(-1)} />
        <${IconButton} icon="skip-forward" label="Next sentence" data-repeats onClick=${() => skip(1)} />
        <${Select} label="Speed" options=${RATES} value=${rate} onChange=${(chosen) => setRate(Number(chosen))} />
        <${IconButton} icon="x" label="Stop reading" onClick=${close} />
      `
    }
    ${
      error &&
      html`<${Notice} tone="warning" role="alert">
        <p>${error.message}</p><${IconButton} icon="x" label="Dismiss" onClick=${close} />
      <//>`
    }
  </div>`;
}
