import { html, useLayoutEffect, useRef } from "../lib/view.js";
import { Empty, Failure, Loading } from "../ui/notices.js";
import { Composer } from "./composer.js";
import { Turn } from "./turn.js";

const MARGIN_PX = 16;

export function Chat({ bookId, conversation, scope, hintsOnly, selection, onDropSelection, onCite }) {
  const { turns, loading, error, busy } = conversation;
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

  const placed = (asked) => ({ scope: scope.value, page: scope.page, ...asked });
  const ask = (asked) => conversation.ask(placed(asked));
  return html`
    <div ref=${log} class="turns" role="group" aria-label="Conversation" tabindex="0"
      onWheel=${letGo} onPointerDown=${letGo} onKeyDown=${letGo}>
      <${Failure} error=${error} />
      ${
        loading
          ? html`<${Loading} />`
          : !turns.length && html`<${Welcome} scope=${scope} hintsOnly=${hintsOnly} onAsk=${ask} />`
      }
      ${turns.map(
        (turn) => html`<${Turn} key=${turn.key} turn=${turn} onCite=${onCite}
          onRetry=${busy ? null : () => conversation.ask(turn.asked, turn)} />`,
      )}
    </div>
    <p class="unseen" role="status">${last?.asked && announcement(last)}</p>
    <${Composer} bookId=${bookId} scope=${scope} hintsOnly=${hintsOnly} selection=${selection} busy=${busy}
      onDropSelection=${onDropSelection}
      onDraft=${(asked) => conversation.draft(placed(asked))} onAsk=${ask} onStop=${conversation.stop} />
  `;
}

/** A screen reader hears the answer once, when it is whole, and not word by word. */
function announcement({ state, answer, citations }) {
  const pages = [...new Set(citations.map(({ label }) => label))].join(", ");
  const sources = pages && `Quoted from page ${pages}.`;
  return { asking: "The tutor is answering.", stopped: "Stopped.", done: `${answer} ${sources}` }[state];
}

function Welcome({ scope: { choices }, hintsOnly, onAsk }) {
  if (hintsOnly) {
    return html`<${Empty} icon="message-square" title="Ask for a hint">
      <p>Your teacher has set this book to hints only. Ask again, and the next hint goes further.</p>
    <//>`;
  }
  const [part, { value }] = choices.chapter ? ["chapter", choices.chapter] : ["page", choices.page];
  const starters = [
    { question: `Summarise this ${part}`, task: "summary", scope: value },
    ...(choices.chapter ? [{ question: "What does this book cover?", task: "contents", scope: null }] : []),
  ];
  return html`<${Empty} icon="message-square" title="Ask the book">
    <p>Answers come with the book’s own words and their pages. Select a passage to ask about just that.</p>
    <div class="buttons">
      ${starters.map((asked) => html`<button onClick=${() => onAsk(asked)}>${asked.question}</button>`)}
    </div>
  <//>`;
}
