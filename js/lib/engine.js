// A worker, and the queue of requests for it.
//
// A search cannot be signalled without shared memory, which a page gets only with special headers.
// So an aborted search ends with its worker, and the next request starts another.

/** @import {Options, Progress} from "./index.js" */
import { DATA, MODULES } from "./files.js";

/**
 * @typedef {object} Platform What differs between Node.js and a browser.
 * @property {Size} size The module to start with.
 * @property {(url: URL) => Promise<Uint8Array<ArrayBuffer>>} read
 * @property {(hear: (message: FromWorker) => void) => Thread} spawn
 *
 * @typedef {object} Thread
 * @property {(message: ToWorker) => void} post
 * @property {() => void} end
 * @property {(isBusy: boolean) => void} [hold] Says whether it keeps the program running.
 *
 * @typedef {object} Call
 * @property {string} method
 * @property {string} path
 * @property {string} [body]
 * @property {string} [idempotencyKey]
 * @property {number} [timeLimit] The most seconds for a search.
 * @property {string} [shelf] The stored players and games.
 *
 * @typedef {object} Manner
 * @property {boolean} [mayFinish] If aborted, it runs to its end, and the worker keeps what it knows.
 * @property {boolean} [mayLackData] It goes on if the game's built-in data cannot be fetched.
 *
 * @typedef {keyof typeof MODULES} Size
 * @typedef {{status: number, json: string, shelf?: string, needs?: string}} Outcome
 * @typedef {{call: string, start?: {size: Size, module: WebAssembly.Module, memory: string},
 *   data?: {name: string, bytes: Uint8Array}}} ToWorker
 * @typedef {{outcome?: Outcome, progress?: Progress, fault?: string}} FromWorker
 */

/** What has been loaded, for every worker. @type {Map<URL, Promise<any>>} */
const loaded = new Map();

/** @template T @param {URL} url @param {(url: URL) => Promise<T>} load @returns {Promise<T>} */
function once(url, load) {
  const loading = loaded.get(url) ?? load(url);
  loaded.set(url, loading);
  loading.catch(() => loaded.delete(url));
  return loading;
}

/** @template T @param {Promise<T>} work @param {AbortSignal} [signal] @returns {Promise<T>} */
function unlessAborted(work, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

export class Engine {
  #platform;
  #memory;
  #size;
  /** @type {Thread | undefined} */
  #thread;
  /** @type {(message: FromWorker) => void} */
  #hear = () => {};
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {Platform} platform */
  constructor(platform, memory = "512M") {
    this.#platform = platform;
    this.#memory = memory;
    this.#size = platform.size;
  }

  /** Answers a request, after those before it. @param {Call} call @param {Options & Manner} options */
  respond(call, options) {
    const turn = this.#queue.then(() => {
      options.signal?.throwIfAborted();
      return this.#withData(call, options);
    });
    this.#queue = turn.catch(() => {});
    return unlessAborted(turn, options.signal);
  }

  /** Frees the worker and its memory, after the requests that are waiting. */
  close() {
    this.#queue = this.#queue.then(() => this.#end());
  }

  /** @param {Call} call @param {Options & Manner} options @returns {Promise<Outcome>} */
  async #withData(call, options) {
    const outcome = await this.#exchange(call, options);
    const name = outcome.needs;
    if (!name) return outcome;
    if (name === "full") {
      await this.#module(name, options.signal);
      this.#end();
      this.#size = name;
      return this.#withData(call, options);
    }
    try {
      const bytes = await unlessAborted(once(DATA[name], this.#platform.read), options.signal);
      return await this.#exchange(call, options, { name, bytes });
    } catch (error) {
      // The file may have arrived damaged.
      if (!options.signal?.aborted) loaded.delete(DATA[name]);
      if (!options.mayLackData || options.signal?.aborted) throw error;
      return this.#exchange({ ...call, withoutData: true }, options);
    }
  }

  /**
   * @param {Call & {withoutData?: boolean}} call @param {Options & Manner} options
   * @param {ToWorker["data"]} [data] @returns {Promise<Outcome>}
   */
  async #exchange(call, { signal, onProgress, mayFinish }, data) {
    const size = this.#size;
    const module = await this.#module(size, signal);
    const start = this.#thread ? undefined : { size, module, memory: this.#memory };
    const thread = (this.#thread ??= this.#platform.spawn((message) => {
      if (thread === this.#thread) this.#hear(message);
    }));
    /** @type {Promise<Outcome>} */
    const answered = new Promise((resolve, reject) => {
      this.#hear = ({ outcome, progress, fault }) => {
        if (outcome) resolve(outcome);
        else if (progress) onProgress?.(progress);
        else reject(new Error(fault));
      };
    });
    const now = new Date().toISOString().replace(/\.\d+/, "");
    const random = Math.floor(Math.random() * 2 ** 53);
    thread.hold?.(true);
    thread.post({ start, data, call: JSON.stringify({ ...call, now, random }) });
    try {
      return await unlessAborted(answered, mayFinish ? undefined : signal);
    } catch (error) {
      this.#end();
      throw error;
    } finally {
      thread.hold?.(false);
    }
  }

  /** @param {Size} size @param {AbortSignal} [signal] */
  #module(size, signal) {
    const { read } = this.#platform;
    const module = once(MODULES[size], async (url) => WebAssembly.compile(await read(url)));
    return unlessAborted(module, signal);
  }

  #end() {
    this.#thread?.end();
    this.#thread = undefined;
  }
}
