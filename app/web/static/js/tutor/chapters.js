import { html } from "../lib/view.js";
import { chaptersOf } from "../reader/sections.js";
import { Check } from "../ui/forms.js";

/** A form's choice of chapters. A section that is `ticked` already is listed too, so that saving keeps it. */
export function ChapterChecklist({ outline, ticked = [] }) {
  const chapters = chaptersOf(outline);
  const listed = outline.filter((section) => chapters.includes(section) || ticked.includes(section.id));
  if (!listed.length) return null;
  return html`
    <div class="checklist" role="group" aria-label="Chapters">
      ${listed.map(
        ({ id, title }) => html`<${Check} key=${id} name="section" value=${id} label=${title}
          defaultChecked=${ticked.includes(id)} />`,
      )}
    </div>
    <small>With none ticked, it covers the whole book.</small>
  `;
}

export const tickedIn = (form) => new FormData(form).getAll("section").map(Number);
