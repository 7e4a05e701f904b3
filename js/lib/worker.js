// The worker's side: it runs the module, one request at a time.

/** @import {FromWorker, ToWorker} from "./engine.js" */
import { watch } from "./progress.js";
import * as full from "./wasm/full.js";
import * as small from "./wasm/small.js";

/** @param {(message: FromWorker) => void} post @returns {(message: ToWorker) => void} */
export function listener(post) {
  /** @type {full.Engine | undefined} */
  let engine;
  /** @type {WebAssembly.Memory} */
  let heap;
  return ({ start, data, call }) => {
    try {
      if (start) {
        const { Engine, initSync } = { full, small }[start.size];
        heap = initSync({ module: start.module }).memory;
        engine = new Engine(start.memory);
      }
      if (!engine) throw new Error("the worker has not been started");
      if (data) engine.supply(data.name, data.bytes);
      const began = performance.now();
      watch((nodes) => {
        const seconds = (performance.now() - began) / 1000;
        post({ progress: { nodes, seconds, bytes: heap.buffer.byteLength } });
      });
      const answer = engine.respond(call);
      const { status, json, shelf, needs } = answer;
      answer.free();
      post({ outcome: { status, json, shelf, needs } });
    } catch (error) {
      post({ fault: error instanceof Error ? error.message : String(error) });
    }
  };
}
