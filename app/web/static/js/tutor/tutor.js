// The pane beside the book. Asking and practice keep their state while another tab is in front.

import { Learn } from "../lessons/learn.js";
import { beginning, findUnfinished } from "../lessons/lessons.js";
import { html, useId, useLayoutEffect, useState } from "../lib/view.js";
import { Study } from "../study/study.js";
import { IconButton } from "../ui/icon.js";
import { Chat } from "./chat.js";
import { useConversation } from "./conversation.js";
import { History } from "./history.js";
import { Practice } from "./practice.js";

const TABS = { ask: "Ask", learn: "Learn", practise: "Practise", study: "Study", history: "History" };

/**
 * Each new `lessonScope` begins a lesson, or resumes an unfinished one. `onLearn` asks for that, and is absent
 * where there are no lessons. `onLesson` is told when one comes on show.
 */
export function Tutor({
  book,
  scope,
  notes,
  conversationId,
  examId,
  selection,
  lessonScope,
  onDropSelection,
  onCite,
  onLearn,
  onLesson,
}) {
  const conversation = useConversation(book.id, conversationId);
  const [tab, setTab] = useState(examId ? "practise" : "ask");
  const id = useId();
  useLayoutEffect(() => {
    if (selection) setTab("ask");
  }, [selection]);
  useLayoutEffect(() => {
    if (lessonScope) learn(lessonScope);
  }, [lessonScope]);
  useLayoutEffect(() => {
    if (conversation.inLesson) onLesson();
  }, [conversation.inLesson]);

  function focusTab(name) {
    setTab(name);
    document.getElementById(`${id}-${name}`).focus();
  }
  function step({ key }) {
    const names = Object.keys(TABS);
    const at = names.indexOf(tab);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[key];
    if (to !== undefined) focusTab(names.at(to % names.length));
  }
  function open(conversationId) {
    conversation.open(conversationId);
    focusTab("ask");
  }
  async function learn(scope) {
    // If the server cannot be reached, asking for the lesson will say so.
    const unfinished = await findUnfinished(book, scope).catch(() => null);
    if (unfinished) return open(unfinished);
    conversation.beginLesson(beginning(book, scope));
    focusTab("ask");
  }
  const lessons = { onLearn, onResume: ({ id }) => open(id) };
  const panels = {
    ask: html`<${Chat} book=${book} conversation=${conversation} scope=${scope} onCite=${onCite}
      ...${lessons} onMap=${() => focusTab("learn")}
      selection=${tab === "ask" ? selection : null} onDropSelection=${onDropSelection} />`,
    learn: html`<${Learn} book=${book} chapter=${scope.chapter} isShown=${tab === "learn"} onCite=${onCite}
      ...${lessons} onLeaveRound=${() => focusTab("learn")} />`,
    practise: html`<${Practice} book=${book} scope=${scope} firstExamId=${examId} isShown=${tab === "practise"}
      onCite=${onCite} />`,
    study:
      tab === "study" &&
      html`<${Study} book=${book} notes=${notes} chapter=${scope.chapter} onCite=${onCite} />`,
    history:
      tab === "history" && html`<${History} book=${book} conversation=${conversation} onOpen=${open} />`,
  };
  return html`<section class="tutor ${conversation.inLesson ? "in-lesson" : ""}" aria-label="Tutor">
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
