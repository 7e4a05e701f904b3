// Takes the place of the page's transport on the static site: requests go to the package's workers.

/** @import {Call, Reply} from "./api.js" */
import { platform } from "./lib/browser-platform.js";
import { Engine } from "./lib/engine.js";
import * as shelf from "./shelf.js";

const STORED = /^(players|games)/;
const SEARCHING = /(solve|stats|puzzles|attempt|reply|hint|review)$/;
const REVIEW = /^games\/\d+\/review$/;
/** A review goes on in steps of this many seconds, so that stopping it loses nothing. */
const REVIEW_STEP = 1;
const OFFLINE_AFTER_MILLISECONDS = 3000;

const asked = Number.parseFloat(new URLSearchParams(location.search).get("time_limit") ?? "");
const timeLimit = asked >= 0 && asked < Infinity ? asked : 10;
/** A board is drawn at once, whatever is being searched. */
const [quick, searcher] = ["192M", "512M"].map(
  (memory) => new Engine({ ...platform, read }, memory),
);

export const connect = () => undefined;

/** @param {Call} call @returns {Promise<Reply>} */
export async function send(call) {
  try {
    const reply = await (REVIEW.test(call.path) ? review : ask)(call);
    workOffline();
    return reply;
  } catch (error) {
    return { status: 0, answer: { error: error instanceof Error ? error.message : String(error) } };
  }
}

/** @param {Call} call @returns {Promise<Reply>} */
async function ask({ method, path, body, signal, idempotencyKey }) {
  const call = { method, path: `/api/${path}`, body: JSON.stringify(body), idempotencyKey };
  const options = { signal, mayFinish: REVIEW.test(path) || !SEARCHING.test(path) };
  const engine = SEARCHING.test(path) ? searcher : quick;
  for (;;) {
    const before = STORED.test(path) ? await shelf.read() : undefined;
    const request = { ...call, timeLimit, shelf: before };
    const outcome = await engine.respond(request, { ...options, mayLackData: true });
    // If another request or tab has changed the games meanwhile, this one is checked against them again.
    if (outcome.shelf === undefined || (await shelf.replace(before, outcome.shelf))) {
      return { status: outcome.status, answer: JSON.parse(outcome.json || "null") };
    }
  }
}

/** The fullest review of each finished game. A worker's own ends with it. @type {Map<string, Reply>} */
const reviews = new Map();

/** @param {Reply} [reply] */
const ungraded = (reply) =>
  reply?.answer.moves?.filter((/** @type {{grade: string}} */ { grade }) => grade === "unknown")
    .length ?? Infinity;

/** @param {Call & {body?: {time_limit?: number}}} call @returns {Promise<Reply>} */
async function review(call) {
  if (call.method === "GET") return reviews.get(call.path) ?? ask(call);
  for (let left = Math.min(call.body?.time_limit ?? timeLimit, timeLimit); ; left -= REVIEW_STEP) {
    const body = { ...call.body, time_limit: Math.min(left, REVIEW_STEP) };
    const reply = await ask({ ...call, body });
    if (reply.status !== 200) return reply;
    if (ungraded(reply) <= ungraded(reviews.get(call.path))) reviews.set(call.path, reply);
    const fullest = reviews.get(call.path) ?? reply;
    if (left <= REVIEW_STEP || ungraded(fullest) === 0) return fullest;
  }
}

/** @type {number | undefined} */
let registering;

/** It fetches the full module, so it waits until the first moves have had the network to themselves. */
function workOffline() {
  const register = () => withServiceWorker((container) => container.register("./offline.js"));
  registering ??= setTimeout(register, OFFLINE_AFTER_MILLISECONDS);
}

/** Fetches a file, and has the service worker keep it if it is data. @param {URL} url */
async function read(url) {
  const bytes = await platform.read(url);
  withServiceWorker(async (container) => (await container.ready).active?.postMessage(url.href));
  return bytes;
}

/** @param {(container: ServiceWorkerContainer) => Promise<unknown>} work */
async function withServiceWorker(work) {
  try {
    await work(navigator.serviceWorker);
  } catch {
    // Without HTTPS, and in some frames, there is none. The site then needs the network.
  }
}
