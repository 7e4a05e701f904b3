/** @type {import("./engine.js").Platform} */
export const platform = {
  size: "small",
  async read(url) {
    const response = await fetch(url).catch(() => {});
    if (!response?.ok) throw new Error(`cannot fetch ${url}: ${response?.status ?? "no answer"}`);
    return new Uint8Array(await response.arrayBuffer());
  },
  spawn(hear) {
    const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = ({ message }) => hear({ fault: message ?? "the worker cannot be loaded" });
    return { post: (message) => worker.postMessage(message), end: () => worker.terminate() };
  },
};
