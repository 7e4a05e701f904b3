// The service worker. It keeps the site's files at the first visit, and a game's data once that is fetched.
// `js/build` puts the version and the list of files before this text.

/* global VERSION, FILES */

const FAMILY = `linesum ${registration.scope} `;
const CACHE = FAMILY + VERSION;
const isData = (url) => url.startsWith(`${registration.scope}lib/data/`);
const earlier = async () =>
  (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
const fresh = (url) => new Request(url, { cache: "no-cache" });

addEventListener("install", (event) => {
  const install = async () => {
    await (await caches.open(CACHE)).addAll(FILES.map(fresh));
    // The data that an earlier version has kept is kept again.
    for (const name of await earlier()) {
      const kept = await (await caches.open(name)).keys();
      await Promise.all(kept.filter(({ url }) => isData(url)).map(answer));
    }
  };
  event.waitUntil(install());
});

// A new version takes over once the tabs of the old one are closed, so no page mixes the two.
addEventListener("activate", (event) => {
  const clear = async () => {
    await Promise.all((await earlier()).map((name) => caches.delete(name)));
    await clients.claim();
  };
  event.waitUntil(clear());
});

// A page names the data that it fetched before this worker was there to see it.
addEventListener("message", (event) => {
  if (isData(event.data)) event.waitUntil(answer(new Request(event.data)));
});

addEventListener("fetch", (event) => event.respondWith(answer(event.request)));

async function answer(request) {
  const cache = await caches.open(CACHE);
  const url = request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  const kept = await cache.match(url, { ignoreVary: true });
  if (kept || !isData(url)) return kept ?? fetch(request);
  const response = await fetch(fresh(url));
  // Some hosts answer for a missing file with a page. A full disk must not keep the data from this one.
  const isPage = response.headers.get("Content-Type")?.startsWith("text/html");
  if (response.ok && !isPage) await cache.put(url, response.clone()).catch(() => {});
  return response;
}
