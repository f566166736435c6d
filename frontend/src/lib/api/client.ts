// Calls to the REST API: the CSRF header, exact integers, and the one form of error.
import { parseJson } from "../json";
import type { Problem } from "./types";

export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly problem: Problem,
  ) {
    super(problem.message);
  }
}

const UNREACHABLE = "The server cannot be reached. Check your connection, then try again.";

/** Any failure, in the form that the server gives its own. */
export function problemOf(error: unknown): Problem {
  if (error instanceof ApiError) return error.problem;
  return { code: "unexpected", message: error instanceof Error ? error.message : String(error), location: null };
}

type Value = string | number | boolean | null | undefined;
export type Query = Record<string, Value | Value[]>;

/** The address of a call, such as `apiUrl("items/", { kind: ["stream", "target"] })`. Empty values are left out. */
export function apiUrl(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values]
      .flat()
      .filter((value) => value != null && value !== "")
      .map((value) => [name, String(value)]),
  );
  return `/api/${path}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
}

function csrfToken(): string {
  return /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "";
}

function unreachable(): ApiError {
  return new ApiError(0, { code: "unreachable", message: UNREACHABLE, location: null });
}

function answer<T>(status: number, contentType: string | null, text: string): T {
  const body = text && contentType?.includes("json") ? parseJson(text) : undefined;
  if (status < 400) return body as T;
  const message = `The server could not do that (error ${status}). Try again in a moment.`;
  throw new ApiError(status, { code: "server", message, location: null, ...(body as Partial<Problem>) });
}

/** A Blob is sent as it is, under its own type; any other body as JSON. */
async function call<T>(method: string, url: string, body?: unknown, options?: RequestInit): Promise<T> {
  const raw = body instanceof Blob;
  const response = await fetch(url, {
    method,
    headers: { "X-CSRFToken": csrfToken(), "Content-Type": raw ? body.type : "application/json" },
    body: raw ? body : JSON.stringify(body),
    ...options,
  }).catch((error: unknown) => {
    throw options?.signal?.aborted ? error : unreachable();
  });
  return answer(response.status, response.headers.get("Content-Type"), await response.text());
}

export const api = {
  get: <T>(path: string, query?: Query, options?: RequestInit) =>
    call<T>("GET", apiUrl(path, query), undefined, options),
  post: <T>(path: string, body?: unknown, options?: RequestInit) => call<T>("POST", apiUrl(path), body, options),
  put: <T>(path: string, body?: unknown, options?: RequestInit) => call<T>("PUT", apiUrl(path), body, options),
  patch: <T>(path: string, body: unknown) => call<T>("PATCH", apiUrl(path), body),
  delete: <T = void>(path: string) => call<T>("DELETE", apiUrl(path)),
};

/** Posts a file and reports the share sent so far, which `fetch` cannot do. */
export async function postFile<T>(path: string, file: File, onProgress: (share: number) => void, signal: AbortSignal) {
  const request = new XMLHttpRequest();
  const form = new FormData();
  form.append("file", file);
  await new Promise((resolve, reject) => {
    request.open("POST", apiUrl(path));
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = resolve;
    request.onerror = () => reject(unreachable());
    request.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => request.abort());
    request.send(form);
  });
  return answer<T>(request.status, request.getResponseHeader("Content-Type"), request.responseText);
}
