import { moveToBin } from "../bin/undo.js";
import { api } from "../lib/api.js";
import { relative } from "../lib/format.js";
import { useAction, useFocus } from "../lib/hooks.js";
import { useUnfinished } from "../lib/unfinished.js";
import { html, useId, useState } from "../lib/view.js";
import { IconButton } from "../ui/icon.js";
import { Failure, Notice, Working } from "../ui/notices.js";
import { usePageLinks } from "./page-links.js";
import { Quotes } from "./quotes.js";

export const KINDS = {
  mixed: "A mix",
  apply: "Apply and calculate",
  question: "Short answers",
  choice: "Multiple choice",
  explain: "Explain why",
  cloze: "Fill the gap",
  book: "The book’s own",
};
export const WRITING = "Writing exercises and checking their answers. Each can take several seconds.";
const TONES = { right: "success", partly: "warning", wrong: "error", unmarked: "info" };
const OWN_VERDICTS = { right: "You marked this right.", wrong: "You marked this wrong." };
const MAX_REPLY_CHARS = 1000;

/** `onNext` gets the verdict, or null if the exercise was discarded. */
export function Exercise({ exercise, onCite, onNext }) {
  const [typed, setTyped] = useUnfinished(`reply ${exercise.id}`, "");
  const [marking, setMarking] = useState(null);
  const { busy, error, run } = useAction();
  const discarding = useAction();
  const address = `/practice/${exercise.id}`;
  const reply = marking?.reply ?? typed;
  const attempt = (reply) =>
    run(async () => {
      const marked = await api.post(`${address}/attempts`, { reply, attempts: exercise.attempts });
      setMarking({ ...marked, reply });
      setTyped("");
    });
  const discard = () =>
    discarding.run(() =>
      moveToBin({ address, id: exercise.id, name: "The exercise" }).then(() => onNext(null)),
    );
  async function overrule(verdict) {
    const { due_at } = await api.put(`${address}/verdict`, { verdict });
    setMarking({ ...marking, verdict, due_at, feedback: OWN_VERDICTS[verdict] });
  }
  function check(event) {
    event.preventDefault();
    if (!marking) attempt(reply);
  }
  const isUnmarked = marking?.verdict === "unmarked";
  return html`<form class="card exercise" onSubmit=${check}>
    <${Asked} ...${exercise} reply=${reply} isOver=${Boolean(marking)} required hasFocus onReply=${setTyped} />
    <${Failure} error=${error ?? discarding.error} />
    <${Working} when=${busy && !marking}>Marking…<//>
    <div role="status">
      ${marking && html`<${Feedback} ...${marking} onCite=${onCite} />`}
      ${marking && !isUnmarked && html`<small>It comes back ${relative(marking.due_at)}.</small>`}
    </div>
    <div class="buttons">
      ${
        marking
          ? html`
            <${Next} onClick=${() => onNext(marking.verdict)} />
            <${Dispute} verdict=${marking.verdict} reply=${reply} options=${exercise.options}
              onVerdict=${(verdict) => run(() => overrule(verdict))} />
          `
          : html`
            <button class="primary" aria-disabled=${busy}>Check</button>
            <button type="button" onClick=${() => attempt("")}>I don’t know</button>
          `
      }
      ${!exercise.homework && html`<${IconButton} icon="trash-2" label="Discard this exercise" onClick=${discard} />`}
    </div>
  </form>`;
}

/** A question, with the kind of field that its answer needs. */
export function Asked({ kind, prompt, options, reply, isOver, required, hasFocus, onReply }) {
  const id = useId();
  const focused = useFocus();
  const ref = hasFocus ? focused : undefined;
  if (options.length) {
    return html`<fieldset class="options" disabled=${isOver}>
      <legend dir="auto">${prompt}</legend>
      ${options.map(
        (option, place) => html`<label class="check">
          <input type="radio" ref=${place ? undefined : ref} name=${id} required=${required}
            checked=${option === reply} onChange=${() => onReply(option)} /><bdi>${option}</bdi>
        </label>`,
      )}
    </fieldset>`;
  }
  const isLong = ["apply", "explain", "book"].includes(kind);
  return html`
    <label for=${id} dir="auto">${prompt}</label>
    <${isLong ? "textarea" : "input"} id=${id} ref=${ref} dir="auto" required=${required} autocomplete="off"
      rows=${isLong ? 3 : undefined} maxlength=${MAX_REPLY_CHARS} placeholder="Your answer" readonly=${isOver}
      hidden=${isOver && !reply} value=${reply} onInput=${(event) => onReply(event.target.value)} />
  `;
}

export function Feedback({ verdict, feedback, expected, citation, evidence, onCite }) {
  const withLinks = usePageLinks([citation, ...evidence], onCite);
  return html`
    <${Notice} tone=${TONES[verdict]}><p dir="auto">${withLinks(feedback)}</p><//>
    <${Quotes} citations=${evidence.length && !expected ? evidence : [citation]} onCite=${onCite} />
  `;
}

/** The learner may overrule a miss in their own words, and give the verdict where there is none. */
export function Dispute({ verdict, reply, options, onVerdict }) {
  const own = (verdict) =>
    html`<button type="button" onClick=${() => onVerdict(verdict)}>I was ${verdict}</button>`;
  if (verdict === "unmarked") return html`${own("right")}${own("wrong")}`;
  return verdict !== "right" && reply?.trim() && !options.length ? own("right") : null;
}

function Next({ onClick }) {
  return html`<button ref=${useFocus()} type="button" class="primary" onClick=${onClick}>Next</button>`;
}
