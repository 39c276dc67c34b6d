import { LessonBar } from "../lessons/bar.js";
import { CONTINUE, loadUnfinished } from "../lessons/lessons.js";
import { Unfinished } from "../lessons/unfinished.js";
import { useLoad } from "../lib/hooks.js";
import { html, useLayoutEffect, useRef } from "../lib/view.js";
import { Empty, Failure, Loading } from "../ui/notices.js";
import { Announcement } from "./announcement.js";
import { Composer } from "./composer.js";
import { ScopePicker } from "./scope.js";
import { Turn } from "./turn.js";

const MARGIN_PX = 16;

/** Without `onLearn`, no lesson is offered or continued. */
export function Chat({
  book,
  conversation,
  scope,
  selection,
  onDropSelection,
  onCite,
  onLearn,
  onResume,
  onMap,
}) {
  const { turns, loading, error, busy, asks } = conversation;
  const lesson = onLearn && conversation.lesson;
  const hintsOnly = book.guidance.hints_only;
  const log = useRef();
  const following = useRef(true);
  const last = turns.at(-1);

  useLayoutEffect(() => {
    following.current = true;
  }, [last?.key]);
  // The view follows the last turn as it grows, but never so far that its question scrolls away.
  useLayoutEffect(() => {
    if (last && following.current) log.current.scrollTop = log.current.lastElementChild.offsetTop - MARGIN_PX;
  }, [last]);
  const letGo = () => (following.current = false);

  useLayoutEffect(() => {
    if (last?.state === "done" && (asks || lesson)) offerFocus(log.current.parentElement, asks);
  }, [last?.key, last?.state]);

  const placed = (asked) => ({ scope: lesson ? null : scope.value, ...scope.onScreen, ...asked });
  const ask = (asked) => conversation.ask(placed(asked));
  // A Continue that failed or was stopped gives way to the new one.
  const goOn = () => conversation.ask(CONTINUE, last.state !== "done" && last.task === CONTINUE.task && last);
  return html`
    <div ref=${log} class="turns" role="group" aria-label="Conversation" tabindex="0"
      onWheel=${letGo} onPointerDown=${letGo} onKeyDown=${letGo}>
      <${Failure} error=${error} />
      ${
        loading
          ? html`<${Loading} />`
          : !turns.length &&
            html`<${Welcome} book=${book} scope=${scope} onAsk=${ask} onLearn=${onLearn}
            onResume=${onResume} />`
      }
      ${turns.map(
        (turn) => html`<${Turn} key=${turn.key} turn=${turn} book=${book} onCite=${onCite}
          onRetry=${busy ? null : () => conversation.ask(turn.asked, turn)} />`,
      )}
    </div>
    <${Announcement} turn=${last} log=${log} />
    <${Composer} bookId=${book.id} asks=${asks} hintsOnly=${hintsOnly} selection=${selection} busy=${busy}
      onDropSelection=${onDropSelection}
      onDraft=${(asked) => conversation.draft(placed(asked))} onAsk=${ask} onStop=${conversation.stop}>
      ${
        lesson
          ? html`<${LessonBar} lesson=${lesson} asks=${asks} busy=${busy} onContinue=${goOn} onMap=${onMap} />`
          : html`<${ScopePicker} scope=${scope} />`
      }
    <//>
  `;
}

/**
 * Gives the focus to what comes next: the box if the tutor `asks`, and else the lesson's button. It is not taken
 * from a learner who has moved on or is typing, and no keyboard is raised over a step that is yet to be read.
 */
function offerFocus(chat, asks) {
  const box = chat.querySelector(".composer textarea");
  if (box.value || !document.activeElement.matches("body, [role=tab], .turns, .composer *")) return;
  if (!asks) chat.querySelector(".lesson-bar button").focus();
  else if (!matchMedia("(pointer: coarse)").matches) box.focus();
}

function Welcome({ book, scope: { choices }, onAsk, onLearn, onResume }) {
  const unfinished = useLoad(() => loadUnfinished(book.id), []);
  if (book.guidance.hints_only) {
    return html`<${Empty} icon="message-square" title="Ask for a hint">
      <p>Your teacher has set this book to hints only. Ask again, and the next hint goes further.</p>
    <//>`;
  }
  const [part, { value }] = choices.chapter ? ["chapter", choices.chapter] : ["page", choices.page];
  const starters = [
    { question: `Summarise this ${part}`, task: "summary", scope: value },
    ...(choices.chapter ? [{ question: "What does this book cover?", task: "contents", scope: null }] : []),
  ];
  const taught = choices.section ? "section" : part;
  return html`${onLearn && html`<${Unfinished} conversations=${unfinished.value} onResume=${onResume} />`}
  <${Empty} icon="message-square" title="Ask the book">
    <p>Answers come with the book’s own words and their pages. Select a passage to ask about just that.</p>
    <div class="buttons">
      ${onLearn && html`<button onClick=${() => onLearn(choices[taught].value)}>Teach me this ${taught}</button>`}
      ${starters.map((asked) => html`<button onClick=${() => onAsk(asked)}>${asked.question}</button>`)}
    </div>
  <//>`;
}
