// A teacher has a reading's exercises written, reviews them, and publishes it.

import { BinDialog } from "../bin/losses.js";
import { moveToBin } from "../bin/undo.js";
import { api } from "../lib/api.js";
import { addressOf } from "../lib/books.js";
import { count, quoted } from "../lib/format.js";
import { useAction, useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { KINDS, WRITING } from "../tutor/exercise.js";
import { FormDialog, useDialog } from "../ui/dialog.js";
import { Rows } from "../ui/figures.js";
import { Field, Select } from "../ui/forms.js";
import { IconButton } from "../ui/icon.js";
import { Failure, Loaded, Working } from "../ui/notices.js";
import { Card } from "../ui/shell.js";
import { Terms, factsOf, termsOf } from "./readings.js";

const MARKS = { "": "Keep if it is only reworded", keep: "Keep", drop: "Do not keep" };

export function ReadingEditor({ group, readingId }) {
  const address = `${group.address}/readings/${readingId}`;
  const loaded = useLoad(() => Promise.all([api.get(address), api.get(`${address}/exercises`)]), []);
  return html`<${Loaded} from=${loaded}>
    ${([reading, exercises]) => html`
      <${About} group=${group} address=${address} reading=${reading} onChange=${loaded.reload} />
      <${Exercises} address=${address} reading=${reading} exercises=${exercises} onChange=${loaded.reload} />
    `}
  <//>`;
}

function About({ group, address, reading, onChange }) {
  const [dialog, open] = useDialog(onChange);
  const { error, run } = useAction();
  const [verb, state] = reading.published
    ? ["Withdraw", "The class can see this reading."]
    : ["Publish", "This is a draft. Only teachers can see it."];
  const publish = () => run(() => api.patch(address, { published: !reading.published }).then(onChange));
  const edit = () =>
    open(FormDialog, {
      title: "Change the reading",
      submit: "Save",
      children: html`<${Field} label="Title" name="title" maxlength="200"
        defaultValue=${reading.title} /><${Terms} reading=${reading} />`,
      onSubmit: (fields) => api.patch(address, termsOf(fields)),
    });
  const remove = () =>
    open(BinDialog, {
      title: `Delete ${quoted(reading.title)}?`,
      submit: "Delete reading",
      children: html`<p>Its exercises leave the class’s practice and progress.</p>`,
      address,
      id: reading.id,
      name: quoted(reading.title),
      onDeleted: () => location.assign(`#${group.address}`),
      onUndo: () => location.assign(`#${address}`),
    });
  const actions = html`<div class="buttons">
    <${IconButton} icon="pencil" label="Change the reading" onClick=${edit} />
    <${IconButton} icon="trash-2" label="Delete the reading" onClick=${remove} />
    <button class=${!reading.published && "primary"} onClick=${publish}>${verb}</button>
  </div>`;
  return html`<${Card} title=${reading.title} lead=${factsOf(reading)} actions=${actions}>
    ${reading.note && html`<p class="typed" dir="auto">${reading.note}</p>`}
    <p class="muted" role="status">${state}</p>
    <${Failure} error=${error} />
    ${dialog}
  <//>`;
}

function Exercises({ address, reading, exercises, onChange }) {
  const [kind, setKind] = useState("mixed");
  const [dialog, open] = useDialog(onChange);
  const { error, run } = useAction();
  const writing = useAction();
  const write = () => writing.run(() => api.post(`${address}/exercises`, { kind }).then(onChange));
  /** It asks first only if someone has answered it. */
  async function discard(id) {
    const thing = { address: `${address}/exercises/${id}`, id, name: "The exercise", onUndo: onChange };
    const { people } = await api.get(`${thing.address}/losses`);
    if (people) open(BinDialog, { ...thing, title: "Discard the exercise?", submit: "Discard" });
    else await moveToBin(thing).then(onChange);
  }
  const row = ({ id, prompt, expected, options, citation, kind }, place) => html`<li key=${id}>
    <div>
      <p class="typed" dir="auto">${prompt}</p>
      ${options.length > 0 && html`<small dir="auto">${options.join(" · ")}</small>`}
      <small>
        ${
          expected
            ? html`Answer: <strong><bdi>${expected}</bdi></strong>`
            : "No answer yet, so learners mark it themselves"
        }
        ${" · "}<a href=${addressOf(reading.book_id, citation)}>p. ${citation.label}</a>
        ${expected && !citation.quote && " · no sentence of the reading holds this answer"}
      </small>
    </div>
    <span class="row-actions">
      <${IconButton} icon="pencil" label="Edit exercise ${place + 1}" title="Edit"
        onClick=${() => open(EditDialog, { address: `${address}/exercises/${id}`, prompt, expected, options, kind })} />
      <${IconButton} icon="trash-2" label="Discard exercise ${place + 1}" title="Discard"
        onClick=${() => run(() => discard(id))} />
    </span>
  </li>`;
  const actions = html`<div class="buttons">
    <${Select} label="Kind" options=${KINDS} value=${kind} onChange=${setKind} />
    <button aria-disabled=${writing.busy} onClick=${write}>Write five</button>
  </div>`;
  return html`<${Card} title="Exercises" actions=${actions}
    lead=${
      reading.published
        ? "New ones reach the class at once. Withdraw the reading to review them first."
        : "Read each before you publish."
    }>
    <${Working} when=${writing.busy}>${WRITING}<//>
    <${Failure} error=${writing.error ?? error} />
    <${Rows} of=${exercises} row=${row} none="There are none yet." />
    ${dialog}
  <//>`;
}

function EditDialog({ address, prompt, expected, options, kind, onClose }) {
  const answered = useLoad(() => api.get(`${address}/losses`), []).value?.marks;
  const [marks, setMarks] = useState("");
  const save = ({ options = "", prompt, expected }) =>
    api.put(address, {
      prompt,
      expected,
      options: options.split("\n").filter((line) => line.trim()),
      keep_marks: marks ? marks === "keep" : null,
    });
  return html`<${FormDialog} title="Edit the exercise" submit="Save" onSubmit=${save} onClose=${onClose}>
    <${Field} label="Question" name="prompt" lines=${3} maxlength="2000" defaultValue=${prompt} />
    ${
      options.length > 0 &&
      html`<${Field} label="Options, one to a line" name="options" lines=${4}
        defaultValue=${options.join("\n")} />`
    }
    <${Field} label="Answer" name="expected" maxlength="2000" required=${kind !== "book"}
      defaultValue=${expected} />
    ${
      answered > 0 &&
      html`<${Select} label="The ${count(answered, "mark")} that it has" options=${MARKS} value=${marks}
          onChange=${setMarks} />
        <small>Marks that are not kept go to the bin, and the class answers again.</small>`
    }
  <//>`;
}
