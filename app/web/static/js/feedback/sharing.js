// A learner's choice to show one unhelpful answer to the admins, and to take it back.

import { api } from "../lib/api.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { Rows, Time } from "../ui/figures.js";
import { Field } from "../ui/forms.js";
import { Failure, Loaded } from "../ui/notices.js";
import { Card } from "../ui/shell.js";

const addressOf = (answerId) => `/answers/${answerId}/feedback`;

/** Stands under an answer that is rated down. It has one button throughout, which so keeps the focus. */
export function Sharing({ answerId }) {
  const loaded = useLoad(() => api.get("/me/feedback", { answer_id: answerId }), [answerId]);
  const [dialog, open] = useDialog(loaded.reload);
  const { error, run } = useAction();
  const withdraw = () => run(() => api.delete(addressOf(answerId)).then(() => loaded.set([])));
  const state = ([shared]) => html`<p class="sharing" ref=${reveal}>
    <span role="status">${shared ? `Shared with the admins. ${outcomeOf(shared)}` : "This answer is not shared."}</span>
    <button class="link" onClick=${shared ? withdraw : () => open(ConsentDialog, { answerId })}>
      ${shared ? "Stop sharing" : "Share it with the admins"}
    </button>
  </p>`;
  return html`
    <${Loaded} from=${loaded} placeholder=${null}>${state}<//>
    <${Failure} error=${error} />
    ${dialog}
  `;
}

/** After a press of the thumb, which is often the last thing on screen. */
function reveal(line) {
  if (line?.parentElement.contains(document.activeElement)) line.scrollIntoView({ block: "nearest" });
}

const outcomeOf = ({ resolved_at }) => (resolved_at ? "They have dealt with it." : "");

function ConsentDialog({ answerId, onClose }) {
  return html`<${FormDialog} title="Share this answer with the admins?" submit="Share" onClose=${onClose}
    onSubmit=${(consent) => api.put(addressOf(answerId), consent)}>
    <p>It helps them to mend the book or the tutor. They will see:</p>
    <ul class="advice">
      <li>your name, and when you asked and shared</li>
      <li>this question, with any words that you selected</li>
      <li>this answer, its quotes, and how it was made</li>
      <li>the book and the pages</li>
      <li>what you write below</li>
    </ul>
    <p>The rest of the conversation stays private. You can stop sharing at any time, here or on your Account page.</p>
    <${Field} label="What was wrong? (optional)" name="comment" lines="3" maxlength="1000" required=${false} />
  <//>`;
}

/** All that the user shares. */
export function SharedAnswers({ from }) {
  const { error, run } = useAction();
  const row = (shared) => html`<li key=${shared.id}>
    <div>
      <p class="asked" dir="auto">${shared.question}</p>
      <small><bdi>${shared.book_title}</bdi> · shared <${Time} of=${shared.shared_at} />. ${outcomeOf(shared)}</small>
    </div>
    <button aria-label="Stop sharing: ${shared.question}"
      onClick=${() => run(() => api.delete(addressOf(shared.id)).finally(from.reload))}>Stop sharing</button>
  </li>`;
  return html`<${Card} title="Shared answers" lead="After a thumbs-down, you can choose to show that answer to the admins.">
    <${Failure} error=${error} />
    <${Loaded} from=${from}>${(all) => html`<${Rows} of=${all} row=${row} none="You share none." />`}<//>
  <//>`;
}
