// The pane beside the book. Asking and practice keep their state while another tab is in front.

import { html, useId, useLayoutEffect, useState } from "../lib/view.js";
import { Study } from "../study/study.js";
import { IconButton } from "../ui/icon.js";
import { Chat } from "./chat.js";
import { useConversation } from "./conversation.js";
import { History } from "./history.js";
import { Practice } from "./practice.js";

const TABS = { ask: "Ask", practise: "Practise", study: "Study", history: "History" };
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export function Tutor({ book, scope, notes, conversationId, examId, selection, onDropSelection, onCite }) {
  const conversation = useConversation(book.id, conversationId);
  const [tab, setTab] = useState(examId ? "practise" : "ask");
  const id = useId();
  useLayoutEffect(() => {
    if (selection) setTab("ask");
  }, [selection]);

  function focusTab(name) {
    setTab(name);
    document.getElementById(`${id}-${name}`).focus();
  }
  function step({ key }) {
    const names = Object.keys(TABS);
    if (key in STEPS) focusTab(names.at((names.indexOf(tab) + STEPS[key]) % names.length));
  }
  function open(conversationId) {
    conversation.open(conversationId);
    focusTab("ask");
  }
  const panels = {
    ask: html`<${Chat} bookId=${book.id} conversation=${conversation} scope=${scope}
      hintsOnly=${book.guidance.hints_only} onCite=${onCite}
      selection=${tab === "ask" ? selection : null} onDropSelection=${onDropSelection} />`,
    practise: html`<${Practice} book=${book} scope=${scope} firstExamId=${examId} onCite=${onCite} />`,
    study:
      tab === "study" && html`<${Study} book=${book} notes=${notes} page=${scope.page} onCite=${onCite} />`,
    history:
      tab === "history" && html`<${History} book=${book} conversation=${conversation} onOpen=${open} />`,
  };
  return html`<section class="tutor" aria-label="Tutor">
    <header>
      <div role="tablist" aria-label="Tutor" onKeyDown=${step}>
        ${Object.entries(TABS).map(
          ([name, label]) => html`<button role="tab" id="${id}-${name}" aria-selected=${name === tab}
            tabindex=${name === tab ? 0 : -1} onClick=${() => setTab(name)}>${label}</button>`,
        )}
      </div>
      <${IconButton} icon="plus" label="New conversation" onClick=${() => open(null)} />
    </header>
    ${Object.entries(panels).map(
      ([name, panel]) => html`<div role="tabpanel" aria-labelledby="${id}-${name}" hidden=${name !== tab}>
        ${panel}
      </div>`,
    )}
  </section>`;
}
