import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { calls } from "./calls.js";

export { RequestError } from "./calls.js";

export const { solve, review, stats, puzzles, reply, attempt, board, picture, configure } = calls({
  size: "full",
  read: (url) => readFile(url),
  spawn(hear) {
    // The program's own flags, such as --input-type, may not suit a worker.
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    worker.on("message", hear).on("error", (error) => hear({ fault: error.message }));
    return {
      post: (message) => worker.postMessage(message),
      end: () => worker.terminate(),
      hold: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    };
  },
});
