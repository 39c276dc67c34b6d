// Chooses the page, by the address and by who is signed in.

import { BooksPage } from "./admin/books.js";
import { PeoplePage } from "./admin/people.js";
import { forgetUploads, keepUploadsFor } from "./admin/upload-queue.js";
import { BinPage } from "./bin/bin.js";
import { UndoBar } from "./bin/undo.js";
import { ClassPage } from "./classes/class.js";
import { ClassesPage } from "./classes/classes.js";
import { EnrolPage } from "./classes/enrol.js";
import { FeedbackPage } from "./feedback/feedback.js";
import { quoted } from "./lib/format.js";
import { openOutbox } from "./lib/outbox.js";
import { useAddress } from "./lib/router.js";
import { useSession } from "./lib/session.js";
import { forgetUnfinished, keepUnfinishedFor } from "./lib/unfinished.js";
import { html, useMemo } from "./lib/view.js";
import { AccountPage } from "./pages/account.js";
import { Doorway, JoinPage, SignInPage } from "./pages/entry.js";
import { SearchPage } from "./pages/search.js";
import { ShelfPage } from "./pages/shelf.js";
import { ReaderPage } from "./reader/reader.js";
import { CalibrationPage } from "./telemetry/calibration.js";
import { TelemetryPage } from "./telemetry/telemetry.js";
import { Empty, Failure, Loading } from "./ui/notices.js";
import { Page, Shell } from "./ui/shell.js";

const PAGES = {
  "": ShelfPage,
  account: AccountPage,
  bin: BinPage,
  books: BooksPage,
  classes: ClassesPage,
  search: SearchPage,
};
const ADMIN_PAGES = {
  "admin/books": BooksPage,
  "admin/people": PeoplePage,
  "admin/feedback": FeedbackPage,
  "admin/telemetry": TelemetryPage,
  "admin/calibration": CalibrationPage,
};

export function App() {
  const { path, query, visit } = useAddress();
  const session = useSession();
  const user = session.value;
  // Not in an effect, which would come after the pages had read what waits in the browser.
  useMemo(() => {
    openOutbox(user?.id);
    if (!user) return;
    keepUnfinishedFor(user.id);
    keepUploadsFor(user.id);
  }, [user?.id]);
  function changeUser(changed) {
    if (!changed) {
      forgetUnfinished();
      forgetUploads();
    }
    session.set(changed);
  }

  const [kind, id] = path.split("/");
  if (kind === "join") return html`<${JoinPage} key=${visit} code=${id} onSignIn=${session.set} />`;
  if (user === undefined && session.error) {
    return html`<${Doorway} title="Something is wrong">
      <${Failure} error=${session.error} onRetry=${session.reload} />
    <//>`;
  }
  if (user === undefined) return html`<main><${Loading} /></main>`;
  if (kind === "enrol") return html`<${EnrolPage} code=${id} user=${user} onSignIn=${session.set} />`;
  if (user === null) return html`<${SignInPage} hasEnded=${session.hasEnded} onSignIn=${session.set} />`;

  return html`
    <${Current} user=${user} path=${path} query=${query} visit=${visit} onUser=${changeUser} />
    <${UndoBar} key=${user.id} />
  `;
}

function Current({ visit, ...props }) {
  const { user, path, query } = props;
  const [kind, id] = path.split("/");
  const key = `${user.id} ${visit}`;
  if (kind === "books" && id) return html`<${ReaderPage} key=${key} bookId=${id} query=${query} />`;
  const pages = user.role === "admin" ? { ...PAGES, ...ADMIN_PAGES } : PAGES;
  const missing = Object.hasOwn(ADMIN_PAGES, path) ? AdminsOnlyPage : NotFoundPage;
  const otherwise = kind === "classes" ? ClassPage : missing;
  const Chosen = Object.hasOwn(pages, path) ? pages[path] : otherwise;
  // What a page has loaded depends on the role, so it starts afresh with a new one.
  return html`<${Shell} user=${user} path=${path}><${Chosen} key="${key} ${user.role}" ...${props} /><//>`;
}

function AdminsOnlyPage({ user }) {
  return html`<${Page} title="For admins">
    <${Empty} icon="lock" title="Only an admin can open this page">
      <p>You are signed in as ${quoted(user.name)}, who is a ${user.role}.</p>
      <a class="button" href="#/">Go to the shelf</a>
    <//>
  <//>`;
}

function NotFoundPage() {
  return html`<${Page} title="Page not found">
    <${Empty} icon="search" title="There is nothing at this address">
      <p>The link may be mistyped.</p>
      <a class="button" href="#/">Go to the shelf</a>
    <//>
  <//>`;
}
