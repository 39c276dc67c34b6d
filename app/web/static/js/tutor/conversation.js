// The state of one conversation: its turns, and the answer that is on its way.

import { api, errorOf, request, tutorNews, url } from "../lib/api.js";
import { eventsOf } from "../lib/events.js";
import { useEvent } from "../lib/hooks.js";
import { remember } from "../lib/router.js";
import { useUnfinished } from "../lib/unfinished.js";
import { useEffect, useLayoutEffect, useRef, useState } from "../lib/view.js";

const BROKEN_OFF = "The connection was lost before the answer was finished.";
const NOT_ANSWERED = "This question was not answered before you left the page.";

/** What each event of an answer's stream changes in its turn. */
const CHANGES = {
  evidence: ({ citations }) => ({ citations, searched: true }),
  token: ({ text }, turn) => ({ answer: turn.answer + text }),
  done: (answer) => ({ ...answer, inLesson: Boolean(answer.lesson), state: "done" }),
};

/**
 * A turn has the API's fields, a `key`, and a `state`: asking, done, stopped or failed. The server keeps
 * only those that are done, and the latest of them says where the `lesson` stands, and whether the tutor `asks`.
 * Without a `bookId`, questions go to all of the learner's books.
 */
export function useConversation(bookId, firstId) {
  const [thread, setThread] = useState({ id: null, turns: [], loading: Boolean(firstId) });
  const work = useRef(null);
  const lastKey = useRef(0);
  const [unanswered, setUnanswered] = useUnfinished(`unanswered ${bookId ?? "all"}`);
  const last = thread.turns.at(-1);
  const { lesson, asks } = thread.turns.findLast(({ state }) => state === "done") ?? {};
  const stop = () => work.current?.abort();

  /** Whatever was loading or being answered is stopped first. */
  function begin() {
    stop();
    work.current = new AbortController();
    return work.current.signal;
  }

  function turnOf(asked) {
    const { question, task, mode, selection } = asked;
    const key = ++lastKey.current;
    return { key, asked, question, task, mode, selection, answer: "", citations: [], state: "asking" };
  }

  /** Without an id, a new conversation starts. Questions that were `left` unanswered come at its end. */
  async function open(id, left = []) {
    const signal = begin();
    const failed = left.map((asked) => ({
      ...turnOf(asked),
      state: "failed",
      error: new Error(NOT_ANSWERED),
    }));
    setThread({ id: null, turns: id ? [] : failed, loading: Boolean(id) });
    if (!id) return;
    try {
      const transcript = await api.get(`/conversations/${encodeURIComponent(id)}`);
      const turns = transcript.turns.map((turn) => ({ ...turn, key: turn.id, state: "done" }));
      if (!signal.aborted) setThread({ id, turns: [...turns, ...failed] });
    } catch (error) {
      if (!signal.aborted) setThread({ id: null, turns: failed, error });
    }
  }

  /** `asked` holds the question and its options. The turn that it `replaces` is dropped. */
  function ask(asked, replaces) {
    const turn = { ...turnOf(asked), inLesson: asked.task === "lesson" || lesson?.finished === false };
    setThread(({ id, turns }) => ({ id, turns: [...turns.filter((turn) => turn !== replaces), turn] }));
    answer(turn, thread.id);
  }

  /** Begins a lesson, in a conversation of its own. */
  function beginLesson(asked) {
    const turn = { ...turnOf(asked), inLesson: true };
    setThread({ id: null, turns: [turn] });
    answer(turn, null);
  }

  async function answer({ key, asked }, conversationId) {
    const signal = begin();
    const update = (change) =>
      setThread((thread) => ({
        ...thread,
        turns: thread.turns.map((turn) => (turn.key === key ? { ...turn, ...change(turn) } : turn)),
      }));

    try {
      const body = { ...asked, conversation_id: conversationId, stream: true };
      const response = await request("POST", url(bookId ? `/books/${bookId}/ask` : "/ask"), body, { signal });
      for await (const [name, data] of eventsOf(response)) {
        if (name === "error") throw errorOf(data);
        if (name in CHANGES) update((turn) => CHANGES[name](data, turn));
        if (name === "done") return setThread((thread) => ({ ...thread, id: data.conversation_id }));
      }
      throw new Error(BROKEN_OFF);
    } catch (cause) {
      // A broken stream is a TypeError, with a message that says nothing.
      const error = cause instanceof TypeError ? new Error(BROKEN_OFF) : cause;
      update(() => (signal.aborted ? { state: "stopped" } : { state: "failed", error }));
    }
  }

  /** Resolves to whether the server reads drafts. */
  const draft = (asked) =>
    api
      .post(`/books/${bookId}/draft`, { ...asked, conversation_id: thread.id })
      .then(({ reading }) => reading);

  // A question that came before the tutor was ready is asked again for the learner.
  useEvent(tutorNews, "ready", () => {
    if (last?.error?.status === 503) ask(last.asked, last);
  });

  useLayoutEffect(() => {
    open(firstId, unanswered ?? []);
    return stop;
  }, []);
  const owed = thread.turns.filter(({ state }) => state === "asking" || state === "failed");
  useLayoutEffect(() => {
    if (!thread.loading) setUnanswered(owed.length ? owed.map(({ asked }) => asked) : null);
  }, [thread.loading, String(owed.map(({ key }) => key))]);
  useEffect(() => {
    if (bookId && !thread.loading) remember({ conversation: thread.id });
  }, [thread.id, thread.loading]);

  const inLesson = Boolean(lesson || last?.inLesson);
  return {
    ...thread,
    lesson,
    asks,
    inLesson,
    busy: last?.state === "asking",
    open,
    draft,
    ask,
    beginLesson,
    stop,
  };
}
