// The client of the public API. Addresses are relative, so the pages also work under a proxy's prefix.

const UNREACHABLE = "The server cannot be reached. Check your connection, and try again.";
const BROKEN_OFF = "The connection was lost. Check it, and try again.";
const UNREADABLE =
  "The browser cannot read it. It may be a folder, or have been moved or changed since it was chosen.";
const PROXY_LIMIT =
  "A proxy in front of the server refused it as too large. An admin can raise the proxy’s limit.";

/** Fires "doubt" when a reply suggests that the session has ended, or that its user or their role has changed. */
export const sessionDoubts = new EventTarget();
/** Fires "doubt" when a reply suggests that the server has restarted, then "starting" and "ready" if so. */
export const tutorNews = new EventTarget();
let csrfToken = null;
let isAdmin = false;

export class ApiError extends Error {
  /** `status` is 0 when there was no reply. */
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

export const csrfHeader = () => (csrfToken ? { "X-CSRF-Token": csrfToken } : {});

/** Empty parameters are left out. */
export function url(path, parameters = {}) {
  const query = String(
    new URLSearchParams(Object.entries(parameters).filter(([, value]) => value || value === 0)),
  );
  return `v1${path}${query && `?${query}`}`;
}

/** Returns a successful response, or throws an `ApiError` that names the cause. */
export async function request(method, address, body, options = {}) {
  const headers = { ...csrfHeader(), ...(body && { "Content-Type": "application/json" }) };
  let response;
  try {
    response = await fetch(address, { method, headers, body: body && JSON.stringify(body), ...options });
  } catch (error) {
    throw error.name === "AbortError" ? error : new ApiError(UNREACHABLE);
  }
  if (response.ok) return response;
  throw refusal(address, response.status, await response.json().catch(() => null));
}

function refusal(address, status, problem) {
  if ([401, 403].includes(status) && address !== url("/session"))
    sessionDoubts.dispatchEvent(new Event("doubt"));
  if (status === 503 && address !== url("/status")) tutorNews.dispatchEvent(new Event("doubt"));
  if (problem?.detail) return errorOf(problem);
  // A proxy's error page is no problem document.
  return new ApiError(
    status === 413 ? PROXY_LIMIT : `The server answered with error ${status}. Try again shortly.`,
    status,
  );
}

/** A fault of the server is told in full only to an admin, who can mend it. */
export const errorOf = ({ status, detail, plain }) =>
  new ApiError((isAdmin && status >= 500) || !plain ? detail : plain, status);

async function json(...call) {
  const response = await request(...call);
  return response.status === 204 ? null : response.json().catch(brokenOff);
}

/** The browser's own words for a body that stops short say nothing. */
function brokenOff(error) {
  throw error.name === "AbortError" ? error : new ApiError(BROKEN_OFF);
}

export const api = {
  get: (path, parameters) => json("GET", url(path, parameters)),
  post: (path, body) => json("POST", url(path), body),
  put: (path, body, options) => json("PUT", url(path), body, options),
  patch: (path, body) => json("PATCH", url(path), body),
  delete: (path) => json("DELETE", url(path)),
};

/** Resolves to the reply's `body` and `status`. Not by `fetch`, which reports no progress. */
export function sendFile(path, fields, { onProgress, signal } = {}) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const form = new FormData();
    for (const field of Object.entries(fields)) form.append(...field);
    const upload = new XMLHttpRequest();
    upload.open("POST", url(path));
    upload.responseType = "json";
    for (const header of Object.entries(csrfHeader())) upload.setRequestHeader(...header);
    upload.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    // The browser reports a file that it cannot read just as it does a lost connection.
    upload.onerror = () =>
      fields.file
        .slice(0, 1)
        .arrayBuffer()
        .then(
          () => reject(new ApiError(BROKEN_OFF)),
          () => reject(new ApiError(UNREADABLE, 422)),
        );
    upload.onabort = () => reject(signal?.reason ?? new ApiError(BROKEN_OFF));
    signal?.addEventListener("abort", () => upload.abort());
    upload.onload = () =>
      upload.status < 300
        ? resolve({ body: upload.response, status: upload.status })
        : reject(refusal(url(path), upload.status, upload.response));
    upload.send(form);
  });
}

/** Unlike a plain link, it throws a refusal, where that would be saved as the file. */
export async function save(address, name) {
  const href = URL.createObjectURL(await (await request("GET", address)).blob().catch(brokenOff));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function adopt(session) {
  csrfToken = session?.csrf_token ?? null;
  isAdmin = session?.user?.role === "admin";
  return session?.user ?? null;
}

export const signIn = (credentials) => api.post("/session", credentials).then(adopt);
export const signOut = () => api.delete("/session").then(adopt);
export const acceptInvitation = (acceptance) => api.post("/invitations/accept", acceptance).then(adopt);
export const signUp = (newcomer) => api.post("/classes/sign-up", newcomer).then(adopt);

/** Resolves to the user whom the cookie names, or to null. */
export async function restoreSession() {
  try {
    return adopt(await api.get("/session"));
  } catch (error) {
    if (error.status === 401) return adopt(null);
    throw error;
  }
}
