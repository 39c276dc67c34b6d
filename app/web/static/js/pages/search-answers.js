// The questions that were put to many books. Each new subject may begin a conversation with another book.

import { api } from "../lib/api.js";
import { addressOf } from "../lib/books.js";
import { useLoad } from "../lib/hooks.js";
import { remember } from "../lib/router.js";
import { html, useLayoutEffect, useState } from "../lib/view.js";
import { useConversation } from "../tutor/conversation.js";
import { Turn } from "../tutor/turn.js";
import { Failure } from "../ui/notices.js";

/** One that has been erased since has none. */
async function turnsOf(id) {
  try {
    const { book_id, turns } = await api.get(`/conversations/${encodeURIComponent(id)}`);
    const placed = (citation) => ({ ...citation, book_id: citation.book_id ?? book_id });
    return turns.map((turn) => ({
      ...turn,
      citations: turn.citations.map(placed),
      key: turn.id,
      state: "done",
    }));
  } catch (error) {
    if (error.status === 404) return [];
    throw error;
  }
}

/** As `useConversation`, but its turns begin with those of the conversations that the address has `kept`. */
export function useAnswers(kept = "") {
  const [ids, setIds] = useState(kept.split(",").filter(Boolean));
  const earlier = useLoad(async () => (await Promise.all(ids.map(turnsOf))).flat(), []);
  const conversation = useConversation(null, ids.at(-1));
  useLayoutEffect(() => {
    if (!conversation.id || ids.includes(conversation.id)) return;
    setIds([...ids, conversation.id]);
    remember({ answers: String([...ids, conversation.id]) });
  }, [conversation.id]);

  const fresh = conversation.turns.filter(({ asked }) => asked);
  const before = (earlier.value ?? []).filter(({ id }) => !fresh.some((turn) => turn.id === id));
  function ask(asked, replaces) {
    const isUnderWay = conversation.busy && JSON.stringify(fresh.at(-1).asked) === JSON.stringify(asked);
    if (!isUnderWay) conversation.ask(asked, replaces);
  }
  return { turns: [...before, ...fresh], busy: conversation.busy, ask, earlier };
}

/** The newest comes first. */
export function Answers({ answers: { turns, busy, ask, earlier }, books = [] }) {
  const titled = (citation) => ({
    ...citation,
    book_title: citation.book_title ?? books.find(({ id }) => id === citation.book_id)?.title,
  });
  function follow(citation) {
    const address = addressOf(citation.book_id, citation);
    // To leave the page would stop the answer.
    if (busy) open(address);
    else location.assign(address);
  }
  const card = (turn) => html`<div class="card" key=${turn.key}>
    <${Turn} turn=${{ ...turn, citations: turn.citations.map(titled) }} onCite=${follow}
      onRetry=${busy ? null : () => ask(turn.asked, turn)} />
  </div>`;
  return html`${turns.toReversed().map(card)}<${Failure} error=${earlier.error} onRetry=${earlier.reload} />`;
}
