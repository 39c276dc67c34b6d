import { html } from "../lib/view.js";
import { Bar } from "../ui/figures.js";
import { Icon } from "../ui/icon.js";
import { stepOf } from "./lessons.js";

/** Where a lesson stands. It has one button throughout, which so keeps the focus when the lesson ends. */
export function LessonBar({ lesson, asks, busy, onContinue, onMap }) {
  const { title, step, steps, finished } = lesson;
  const press = () => busy || (finished ? onMap : onContinue)();
  return html`<div class="lesson-bar ${finished ? "finished" : ""}" role="group" aria-label="Lesson">
    <div>
      <strong dir="auto">${title}</strong>
      <small>
        ${stepOf(lesson)}<${Bar} share=${finished ? 1 : (step - 0.5) / steps} />
      </small>
    </div>
    <button class=${!asks && "primary"} aria-disabled=${busy} onClick=${press}>
      ${finished ? "What next?" : "Continue"}<${Icon} name="chevron-right" />
    </button>
  </div>`;
}
