// Files are chosen, or dropped anywhere on the page.

import { percent } from "../lib/format.js";
import { useEvent } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { Bar } from "../ui/figures.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Notice } from "../ui/notices.js";
import { useUploads } from "./upload-queue.js";

const ACCEPTED = [
  ".pdf,.epub,.html,.htm,.xhtml,.md,.markdown,.txt",
  ".docx,.docm,.dotx,.doc,.odt,.rtf",
  ".pptx,.pptm,.ppsx,.ppsm,.potx,.ppt,.pps,.odp",
].join();

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");

export function Uploads({ roomy, onAdded }) {
  const { uploads, add, dismiss } = useUploads(onAdded);
  const [hovering, setHovering] = useState(false);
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

  return html`
    <label class="dropzone ${hovering ? "hovering" : ""} ${roomy ? "roomy" : ""}">
      <input class="unseen" type="file" multiple accept=${ACCEPTED} onChange=${choose} />
      <${Icon} name="upload" />
      <span>
        <strong>Drop books here, or <u>choose files</u></strong>
        <small>PDF, EPUB, Word, PowerPoint, OpenDocument, HTML, Markdown or plain text</small>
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
