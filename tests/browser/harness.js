// A real server with a database file of its own, a plain host of the static site, and a headless
// Chromium to visit them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

const PROGRAM =
  process.env.LINESUM ?? fileURLToPath(new URL("../../target/debug/linesum", import.meta.url));

export class Server {
  #folder = mkdtempSync(join(tmpdir(), "linesum-"));
  #process;
  #options;
  /** As printed, with the key. */
  link;
  url;
  key;

  /** With `sample`, it starts with the players and games of the sample database. */
  constructor({ seconds = 10, sample = false }) {
    const database = join(this.#folder, "games.db");
    if (sample) copyFileSync(new URL("../samples/games-v2.db", import.meta.url), database);
    this.#options = ["--database", database, "--threads", "1", "--time-limit", String(seconds)];
  }

  /** A second start takes the port and the file of the first. */
  async start() {
    const port = this.url ? new URL(this.url).port : "0";
    const options = ["--port", port, ...this.#options];
    this.#process = spawn(PROGRAM, ["serve", ...options], { stdio: ["ignore", "pipe", "ignore"] });
    await once(this.#process, "spawn");
    for await (const line of createInterface(this.#process.stdout)) {
      this.link = line;
      [this.url, this.key] = line.split("#key=");
      return this;
    }
    throw new Error(`${PROGRAM} ended without printing an address`);
  }

  /** As `kill -9` does. */
  async kill() {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.#folder, { recursive: true });
  }
}

const SITE = fileURLToPath(new URL("../../js/site", import.meta.url));
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Serves a folder, by default the static site, under a path and with no header but the type. */
export class Site {
  static PATH = "/some/where/";
  #host = createServer((request, response) => this.#answer(request, response));
  #folder;
  #seconds;
  #sent = [];
  link;
  url;

  constructor({ seconds, folder = SITE }) {
    this.#seconds = seconds;
    this.#folder = folder;
  }

  async start() {
    await once(this.#host.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#host.address().port}${Site.PATH}`;
    this.link = this.url + (this.#seconds === undefined ? "" : `?time_limit=${this.#seconds}`);
    return this;
  }

  async #answer(request, response) {
    const path = new URL(request.url, this.url).pathname;
    const name = path.slice(Site.PATH.length) || "index.html";
    const bytes =
      path.startsWith(Site.PATH) && (await readFile(join(this.#folder, name)).catch(() => {}));
    if (!bytes) return response.writeHead(404).end();
    this.#sent.push([name, bytes]);
    response
      .writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" })
      .end(bytes);
  }

  /** The names of the files that have been sent. */
  get sent() {
    return [...new Map(this.#sent).keys()];
  }

  /** Their bytes, if each is sent once, compressed. */
  get download() {
    return [...new Map(this.#sent).values()].reduce(
      (sum, bytes) => sum + gzipSync(bytes).length,
      0,
    );
  }

  async remove() {
    this.#host.close().closeAllConnections();
  }
}

export function launchBrowser() {
  const name = process.env.CHROMIUM ?? "chromium";
  const candidates = process.env.PATH.split(delimiter).map((folder) => resolve(folder, name));
  const executablePath = candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error(`${name} is not on PATH: install Chromium, or set CHROMIUM`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
