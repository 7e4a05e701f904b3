import { listener } from "./worker.js";

const listen = listener((message) => postMessage(message));
addEventListener("message", ({ data }) => listen(data));
