import { useUnfinished } from "../lib/unfinished.js";
import { html, useEffect, useRef, useState } from "../lib/view.js";
import { Choice } from "../ui/forms.js";
import { IconButton } from "../ui/icon.js";
import { useDrafts } from "./drafts.js";
import { Selected } from "./quoted.js";

export const MODES = { answer: "Answer", explain: "Explain", hint: "Hint" };
const PROMPTS = {
  answer: "Ask a question",
  explain: "Ask, and have it explained in plain words",
  hint: "Ask, and get a hint without the answer",
};
const INVITATION = "Type your answer, or ask for a hint";
const ABOUT_SELECTION = "What does this mean?";
const MAX_QUESTION_CHARS = 4000;

/** `children` stand above the box. While the tutor `asks`, the box is for the answer. */
export function Composer({
  bookId,
  asks,
  hintsOnly,
  selection,
  busy,
  onDropSelection,
  onDraft,
  onAsk,
  onStop,
  children,
}) {
  const [draft, setDraft] = useUnfinished(`question ${bookId}`, "");
  const [mode, setMode] = useState(hintsOnly ? "hint" : "answer");
  const modes = hintsOnly ? { hint: MODES.hint } : MODES;
  const field = useRef();
  useEffect(() => {
    if (selection) field.current.focus();
  }, [selection]);

  const question = draft.trim() || (selection ? ABOUT_SELECTION : "");
  useDrafts(question && !busy && !asks ? { question, mode, selection } : null, draft, onDraft);
  function send() {
    if (busy || !question) return;
    onAsk({ question, mode, selection });
    setDraft("");
    onDropSelection();
  }
  function onKeyDown(event) {
    // In Japanese or Chinese input, Enter first confirms a word.
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      send();
    }
    if (event.key === "Escape") (busy ? onStop : onDropSelection)();
  }
  const action = busy
    ? { icon: "square", label: "Stop" }
    : { icon: "arrow-up", label: "Send", "aria-disabled": !question };
  return html`<div class="composer">
    ${children}
    <div class="composer-box">
      ${
        selection &&
        html`<div class="selected">
        <${Selected} selection=${selection} />
        <${IconButton} icon="x" label="Drop the selected text" onClick=${onDropSelection} />
      </div>`
      }
      <textarea ref=${field} aria-label=${asks ? "Your answer" : "Question"} dir="auto" rows="2" maxlength=${MAX_QUESTION_CHARS}
        enterkeyhint="send" placeholder=${selection ? ABOUT_SELECTION : asks ? INVITATION : PROMPTS[mode]} value=${draft}
        onInput=${(event) => setDraft(event.target.value)} onKeyDown=${onKeyDown} />
      <div class="composer-tools">
        <${Choice} label="Mode" options=${modes} value=${mode} onChange=${setMode} />
        <${IconButton} class="primary" ...${action} onClick=${() => (busy ? onStop : send)()} />
      </div>
    </div>
  </div>`;
}
