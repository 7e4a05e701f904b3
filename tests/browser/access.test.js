// The key: the printed link brings it, the browser keeps it, and it goes nowhere else.

import assert from "node:assert/strict";
import { cell, control, play, press, see, serverScenario, visit } from "./steps.js";

serverScenario("the key leaves the address, and is in no link or cookie", async (page, server) => {
  const sent = [];
  page.on("request", (request) => sent.push(request.url(), request.headers().referer));
  assert.equal(page.url(), `${server.url}#/play`);
  await control(page, "link", "Explore").click();
  await press(page, "Copy link");
  await see(page, "Copied");
  sent.push(await page.evaluate(() => navigator.clipboard.readText()), await page.content());
  await page.goBack();
  await see(page, "Start game");
  assert.ok(![...sent, page.url()].join().includes(server.key));
  assert.deepEqual(await page.context().cookies(), []);
});

serverScenario("the key outlasts a restart and an outdated link", async (page, server) => {
  await server.kill();
  await server.start();
  const other = await page.context().newPage();
  await other.goto(`${server.url}#key=outdated`);
  await play(other, "a1");
  await cell(other, "b2, O, last move");
});

serverScenario(
  "without the key the page says what to do, and still explores",
  async (page, server) => {
    await page.evaluate(() => localStorage.clear());
    for (const [address, text] of [
      ["players", "Open the whole link that “linesum serve” printed"],
      ["explore", "Perfect play:"],
      ["play/1", "Open the link from the terminal"],
      ["statistics", "255,168"],
      ["play", "Open the link from the terminal"],
    ]) {
      await visit(page, address);
      await see(page, text);
    }
    await page.goto(server.link);
    await see(page, "Start game");
  },
);
