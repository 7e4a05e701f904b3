// The service worker. It keeps the site's files at the first visit, and a game's data once that is fetched.
// `js/build` puts the version and the list of files before this text.

/* global VERSION, FILES */

const FAMILY = `linesum ${registration.scope} `;
const CACHE = FAMILY + VERSION;
const isData = (url) => url.startsWith(`${registration.scope}lib/data/`);
const fresh = (url) => new Request(url, { cache: "no-cache" });

addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(FILES.map(fresh))));
});

// A new version takes over once the tabs of the old one are closed, so no page mixes the two.
addEventListener("activate", (event) => {
  const clear = async () => {
    const old = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
    await Promise.all(old.map((name) => caches.delete(name)));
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
  // A full disk must not keep the data from the page.
  if (response.ok) await cache.put(url, response.clone()).catch(() => {});
  return response;
}
