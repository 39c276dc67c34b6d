// Importing a roster: the file, how it is read, and the links for the accounts that it made.

import { sendFile } from "../lib/api.js";
import { count } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { inFull } from "../lib/router.js";
import { html, useState } from "../lib/view.js";
import { Dialog } from "../ui/dialog.js";
import { Check, Field, Form, Secret, Select } from "../ui/forms.js";
import { Icon } from "../ui/icon.js";
import { Failure, Loading, Notice } from "../ui/notices.js";

const ENCODINGS = {
  "utf-8": "Unicode (UTF-8)",
  "utf-16": "Unicode (UTF-16)",
  "windows-1252": "Western European",
  "mac-roman": "Western European (Mac)",
  "windows-1250": "Central European",
  "windows-1257": "Baltic",
  "windows-1254": "Turkish",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  cp874: "Thai",
  "windows-1258": "Vietnamese",
  gb18030: "Simplified Chinese",
  big5: "Traditional Chinese",
  cp932: "Japanese",
  cp949: "Korean",
};
const COLUMNS = { name: "Full name", first_name: "First name", last_name: "Last name", email: "Email" };
const STATUSES = {
  new: "Gets an account",
  enrolled: "Your learner already, and joins",
  member: "In the class",
  offered: "Has an account, and is asked to join",
  declined: "Declined, and stays out",
  left: "Left, and stays out",
};

const skippedOf = (rows) => rows.filter(({ skipped }) => skipped).map(({ row }) => row);

export function RosterDialog({ group, onClose }) {
  const [picked, setPicked] = useState({ turn: 0 });
  const [enrolled, setEnrolled] = useState(null);
  if (enrolled) return html`<${LinksDialog} enrolled=${enrolled} onClose=${onClose} />`;
  return html`<${Dialog} wide title="Import a roster" onClose=${onClose}>
    <${Field} label="CSV file" type="file" accept=".csv,.tsv,.txt"
      hint="One learner in each row. Addresses tell namesakes apart. Nothing changes until you press Import."
      onChange=${({ target }) => setPicked({ file: target.files[0], turn: picked.turn + 1 })} />
    ${
      picked.file &&
      html`<${Preview} key=${picked.turn} group=${group} file=${picked.file} onImported=${setEnrolled}
        onCancel=${onClose} />`
    }
  <//>`;
}

/** `choices` are the form's fields. The server works out whatever they leave unsaid. */
function Preview({ group, file, onImported, onCancel }) {
  const [choices, setChoices] = useState({ encoding: "", new_rows: [] });
  const choose = (changed) => setChoices({ ...choices, ...changed });
  const send = (path, more) =>
    sendFile(`${group.address}/${path}`, { file, ...choices, ...more }).then(({ body }) => body);
  // The last preview stays on show while the next is made, so that the focus stays too.
  const [shown, setShown] = useState(null);
  const { value, error } = useLoad(() => send("roster/preview"), [choices]);
  if (value && value !== shown) setShown(value);
  async function confirm() {
    if (value) onImported(await send("roster", { skip_rows: skippedOf(value.rows) }));
    else if (!error) throw new Error("The preview was still being made. Check it, and press Import again.");
  }
  if (!shown && !error) return html`<${Loading} label="Reading" />`;
  const found = choices.encoding || !shown ? "As found" : `As found (${shown.encoding})`;
  return html`<${Form} class="roster" submit="Import" onSubmit=${confirm} onCancel=${onCancel}>
    <div class="roster-choices">
      ${shown && html`<${ColumnChoices} preview=${shown} choices=${choices} onChoose=${choose} />`}
      <${Select} label="Encoding" options=${{ "": found, ...ENCODINGS }} value=${choices.encoding}
        onChange=${(encoding) => choose({ encoding })} />
    </div>
    ${shown?.rows.length > 0 && !error && html`<${Rows} rows=${shown.rows} choices=${choices} onChoose=${choose} />`}
    <${Failure} error=${error} />
    <div role="status">
      ${shown?.problem && !error && html`<${Notice} tone="warning"><p>${shown.problem}</p><//>`}
    </div>
  <//>`;
}

function ColumnChoices({ preview: { available, columns }, choices, onChoose }) {
  const options = [
    ["", "None"],
    ...available.map(({ number, heading, example }) => [number, heading || `Column ${number}: ${example}`]),
  ];
  const field = (kind) => `${kind}_column`;
  const chosen = Object.fromEntries(
    Object.keys(COLUMNS).map((kind) => [field(kind), choices[field(kind)] ?? columns[kind] ?? ""]),
  );
  return Object.entries(COLUMNS).map(
    ([kind, label]) => html`<${Select} key=${kind} label=${label} options=${options}
      value=${chosen[field(kind)]} onChange=${(number) => onChoose({ ...chosen, [field(kind)]: number })} />`,
  );
}

function Rows({ rows, choices, onChoose }) {
  const skipped = choices.skip_rows ?? skippedOf(rows);
  const toggled = (all, row) => (all.includes(row) ? all.filter((each) => each !== row) : [...all, row]);
  const line = ({ row, name, email, status, problem, by_name, has_namesake }) => html`<tr key=${row}>
    <th scope="row">
      <input type="checkbox" aria-label="Import row ${row}" checked=${!skipped.includes(row)}
        onChange=${() => onChoose({ skip_rows: toggled(skipped, row) })} /> ${row}
    </th>
    <td><bdi>${name}</bdi>${email && html`<small><bdi>${email}</bdi></small>`}</td>
    <td class=${problem && "problem"}>
      ${problem ?? STATUSES[status] ?? "Skipped"}
      ${has_namesake && html`<small>A member has this name. Untick the row if they are one person.</small>`}
      ${
        by_name &&
        html`<${Check} label="Only a namesake: make a new account" checked=${choices.new_rows.includes(row)}
          onChange=${() => onChoose({ new_rows: toggled(choices.new_rows, row) })} />`
      }
    </td>
  </tr>`;
  return html`
    <p>${count(rows.filter(({ status }) => status).length, "learner")}. If their letters are wrong, choose the encoding.</p>
    <div class="table roster-rows">
      <table>
        <thead><tr><th>Row</th><th>Learner</th><th>What happens</th></tr></thead>
        <tbody>${rows.map(line)}</tbody>
      </table>
    </div>
  `;
}

export function LinksDialog({ enrolled, onClose }) {
  const invited = enrolled.filter(({ link }) => link);
  const asked = enrolled.filter(({ status }) => status === "offered").map(({ name }) => name);
  const list = invited.map(({ name, link }) => `${name}: ${inFull(link)}\n`).join("");
  const title = invited.length ? "Give each learner their link" : "The roster is imported";
  return html`<${Dialog} wide title=${title} onClose=${onClose}>
    ${
      invited.length > 0 &&
      html`<p>Each link works once, for a week, and is shown only now. There the learner chooses a password.</p>`
    }
    ${invited.map(({ id, name, link }) => html`<${Secret} key=${id} label=${name} value=${inFull(link)} />`)}
    ${
      asked.length > 0 &&
      html`<p>${count(asked.length, "learner has", "learners have")} an account already, and will find your
        offer on their shelf: <bdi>${asked.join("; ")}</bdi>.</p>`
    }
    <div class="form-actions">
      ${
        invited.length > 1 &&
        html`<a class="button" download="invitations.txt"
          href="data:text/plain;charset=utf-8,${encodeURIComponent(list)}">
          <${Icon} name="download" />Save the list
        </a>`
      }
      <button class="primary" onClick=${onClose}>Done</button>
    </div>
  <//>`;
}
