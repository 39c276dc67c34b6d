// Files are chosen, or dropped anywhere on the page.

import { percent, quoted } from "../lib/format.js";
import { useEvent } from "../lib/hooks.js";
import { html, useEffect, useState } from "../lib/view.js";
import { Bar } from "../ui/figures.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Notice } from "../ui/notices.js";
import { mayRetry, useUploads } from "./upload-queue.js";

const ACCEPTED = [
  ".pdf,.epub,.html,.htm,.xhtml,.md,.markdown,.txt",
  ".docx,.docm,.dotx,.doc,.odt,.rtf",
  ".pptx,.pptm,.ppsx,.ppsm,.potx,.ppt,.pps,.odp",
].join();

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");

/** A new book takes its upload's place at the head of the list. While the list `isNarrowed`, it may not be there. */
export function Uploads({ roomy, isNarrowed, onShowAll, onAdded }) {
  const { uploads, add, dismiss } = useUploads(onAdded);
  const isListed = ({ book, wasHeld }) => book && !wasHeld && !isNarrowed;
  useEffect(() => uploads.filter(isListed).forEach(({ file }) => dismiss(file)), [uploads, isNarrowed]);
  const row = (upload) => html`<${Upload} key=${upload.file} ...${upload} onShowAll=${onShowAll}
    onRetry=${() => add([upload.file])} onDismiss=${() => dismiss(upload.file)} />`;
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
      ${uploads.filter((upload) => !isListed(upload)).map(row)}
    </div>
  `;
}

function Upload({ file, share, book, wasHeld, error, onRetry, onShowAll, onDismiss }) {
  if (!book && !error) {
    return html`<p class="upload">
      <bdi>${file.name}</bdi><${Bar} share=${share} /><small aria-hidden="true">${percent(share)}</small>
      <${IconButton} icon="x" label="Cancel ${file.name}" title="Cancel" onClick=${onDismiss} />
    </p>`;
  }
  const notice = (tone, words, action) => html`<${Notice} tone=${tone}>
    <p><strong><bdi>${file.name}</bdi>:</strong> ${words} ${action}</p>
    <${IconButton} icon="x" label="Dismiss" onClick=${onDismiss} />
  <//>`;
  const link = (label, onClick) => html`<button class="link" onClick=${onClick}>${label}</button>`;
  if (error) return notice("error", error.message, mayRetry(error) && link("Try again", onRetry));
  if (wasHeld) return notice("info", `It is here already, as ${quoted(book.title)}.`);
  return notice("success", "It has been added.", link("Show all books", onShowAll));
}
