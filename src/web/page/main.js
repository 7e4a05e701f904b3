// Shows the view that the address names.

/** @import {Visit} from "./dom.js" */
import { Problem, box, element, fill } from "./dom.js";
import { showExplorer } from "./explore.js";
import { showGame } from "./game.js";
import { showLobby } from "./lobby.js";
import { showPlayers } from "./players.js";
import { showStatistics } from "./statistics.js";

/** @type {Map<string, (visit: Visit) => Promise<void>>} */
const VIEWS = new Map([
  ["play", (visit) => (visit.id ? showGame(visit) : showLobby(visit))],
  ["explore", showExplorer],
  ["statistics", showStatistics],
  ["players", showPlayers],
]);

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let stay = new AbortController();

async function route() {
  const [, name, id = "", query] = location.hash.match(/^#\/(\w+)\/?(\d+)?\??(.*)/) ?? [];
  const view = VIEWS.has(name) ? name : "play";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${view}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · linesum`;
  }
  stay.abort();
  stay = new AbortController();
  const [root, problem] = [box("view"), new Problem()];
  fill(main, problem.element, root);
  const visit = { root, id, query: new URLSearchParams(query), signal: stay.signal };
  await problem.guard(async () => VIEWS.get(view)?.(visit), route);
  if (!root.hasChildNodes()) fill(root, element("a", { href: `#/${view}` }, "Start afresh"));
}

window.addEventListener("hashchange", () => {
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  route();
});
route();
