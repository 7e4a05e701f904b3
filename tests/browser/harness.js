// A real server with a database file of its own, and a headless Chromium to visit it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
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

export function launchBrowser() {
  const name = process.env.CHROMIUM ?? "chromium";
  const candidates = process.env.PATH.split(delimiter).map((folder) => resolve(folder, name));
  const executablePath = candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error(`${name} is not on PATH: install Chromium, or set CHROMIUM`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
