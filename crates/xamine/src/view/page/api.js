// Requests to the view's server.

/** @import { Routes } from "./types.js" */

const TOKEN_KEY = "xamine-token";

/** The server's refusal, with its error code. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Trades the link's code for a token. A link that this browser has used before leaves its token in place. */
export async function signIn() {
  const code = location.hash.slice(1);
  if (!code) return;
  history.replaceState(null, "", "/");
  const response = await fetch("/api/token", { method: "POST", headers: { Authorization: `Bearer ${code}` } });
  if (response.ok) localStorage.setItem(TOKEN_KEY, (await response.json()).token);
}

/**
 * @template {keyof Routes} Name
 * @param {Name} route
 * @param {Routes[Name][0]} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Routes[Name][1]>}
 */
export async function call(route, request, signal) {
  const headers = { Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)}` };
  const response = await fetch(`/api/${route}`, { method: "POST", headers, body: JSON.stringify(request), signal });
  if (response.ok) return response.json();
  if (response.status === 401)
    throw new Refusal("UNAUTHORIZED", "This link has been used. Run xamine view for a new one.");
  if (response.status !== 422) throw new Refusal("REFUSED", await response.text());
  const { code, message, details } = await response.json();
  throw new Refusal(code, [message, details?.nextAction].filter(Boolean).join("\n"));
}

/**
 * Returns a function that runs `work` one call at a time. Of the calls that come meanwhile, only the last is run.
 * @template {unknown[]} Arguments
 * @param {(...given: Arguments) => Promise<void>} work
 * @returns {(...given: Arguments) => Promise<void>}
 */
export function latestOnly(work) {
  /** @type {Arguments | null} */
  let waiting = null;
  let isRunning = false;
  return async (...given) => {
    waiting = given;
    if (isRunning) return;
    isRunning = true;
    try {
      while (waiting) {
        const next = waiting;
        waiting = null;
        await work(...next);
      }
    } finally {
      isRunning = false;
    }
  };
}
