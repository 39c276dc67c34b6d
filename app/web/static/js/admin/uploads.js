// Files are chosen, or dropped anywhere on the page, and sent one after another. Nobody else sees a new book
// until its owner says who may.

import { sendFile } from "../lib/api.js";
import { percent, quoted } from "../lib/format.js";
import { useEvent } from "../lib/hooks.js";
import { html, useRef, useState } from "../lib/view.js";
import { Bar } from "../ui/figures.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Notice } from "../ui/notices.js";

const ACCEPTED = ".pdf,.epub,.docx,.pptx,.html,.htm,.md,.markdown,.txt";

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");

export function Uploads({ roomy, onAdded }) {
  const [uploads, setUploads] = useState([]);
  const [hovering, setHovering] = useState(false);
  const queue = useRef(Promise.resolve());
  const update = (file, change) =>
    setUploads((all) => all.map((upload) => (upload.file === file ? { ...upload, ...change } : upload)));
  const dismiss = (file) => setUploads((all) => all.filter((upload) => upload.file !== file));

  async function send(file) {
    try {
      const fields = { file, restricted: true };
      const { body: book, status } = await sendFile("/books", fields, (share) => update(file, { share }));
      if (status === 200)
        update(file, { tone: "info", outcome: `It is here already, as ${quoted(book.title)}.` });
      else dismiss(file);
      onAdded();
    } catch (error) {
      update(file, { tone: "error", outcome: error.message });
    }
  }
  function add([...files]) {
    setUploads((all) => [...all, ...files.map((file) => ({ file, share: 0 }))]);
    for (const file of files) queue.current = queue.current.then(() => send(file));
  }
  function choose({ target }) {
    add(target.files);
    target.value = "";
  }

  useEvent(window, "dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    setHovering(true);
  });
  useEvent(window, "dragleave", (event) => event.relatedTarget || setHovering(false));
  useEvent(window, "drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    setHovering(false);
    add(event.dataTransfer.files);
  });
  useEvent(
    window,
    "beforeunload",
    (event) => uploads.some(({ outcome }) => !outcome) && event.preventDefault(),
  );

  return html`
    <label class="dropzone ${hovering ? "hovering" : ""} ${roomy ? "roomy" : ""}">
      <input class="unseen" type="file" multiple accept=${ACCEPTED} onChange=${choose} />
      <${Icon} name="upload" />
      <span>
        <strong>Drop books here, or <u>choose files</u></strong>
        <small>PDF, EPUB, Word, PowerPoint, HTML, Markdown or plain text</small>
      </span>
    </label>
    <div class="uploads" aria-live="polite">
      ${uploads.map((upload) => html`<${Upload} ...${upload} onDismiss=${() => dismiss(upload.file)} />`)}
    </div>
  `;
}

function Upload({ file, share, tone, outcome, onDismiss }) {
  if (!outcome) {
    return html`<p class="upload">
      <bdi>${file.name}</bdi><${Bar} share=${share} /><small aria-hidden="true">${percent(share)}</small>
    </p>`;
  }
  return html`<${Notice} tone=${tone}>
    <p><strong><bdi>${file.name}</bdi>:</strong> ${outcome}</p>
    <${IconButton} icon="x" label="Dismiss" onClick=${onDismiss} />
  <//>`;
}
