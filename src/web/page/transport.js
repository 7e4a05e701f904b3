// Carries requests to `linesum serve`. The static site has another file in its place.

/** @import {Call, Reply} from "./api.js" */
import { authorization, isKeyOffered, takeKey } from "./access.js";

const NO_KEY =
  "Players and games need the server’s key, and this browser does not have it. " +
  "Open the whole link that “linesum serve” printed in the terminal: it ends in #key=…";
const NO_ANSWER = "the server does not answer: is “linesum serve” still running?";

/** What must be waited for before the address is read, if anything. */
export const connect = () => (isKeyOffered() ? takeKey() : undefined);

/** @param {Call} call @returns {Promise<Reply>} */
export async function send({ method, path, body, signal, idempotencyKey }) {
  const headers = {
    "Content-Type": "application/json",
    ...authorization(),
    ...(idempotencyKey && { "Idempotency-Key": idempotencyKey }),
  };
  try {
    const request = { method, headers, body: JSON.stringify(body), signal };
    const response = await fetch(`/api/${path}`, request);
    const { status } = response;
    if (status === 401) return { status, answer: { error: NO_KEY } };
    return { status, answer: status === 204 ? null : await response.json() };
  } catch {
    return { status: 0, answer: { error: NO_ANSWER } };
  }
}
