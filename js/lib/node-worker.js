import { parentPort } from "node:worker_threads";
import { listener } from "./worker.js";

parentPort?.on(
  "message",
  listener((message) => parentPort?.postMessage(message)),
);
