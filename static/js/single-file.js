/* The single-file export: its pages are packed inside it, and the fragment's `page` says which to show. */
/* global one, all, fragment, saveFile */
/* exported linkTo, openSingleFile */

const OVERVIEW = "index.html";
const BASE = "https://pages.invalid/"; // only to resolve relative paths against; never requested

const currentPage = () => fragment().get("page") ?? OVERVIEW;
const resolved = (href) => new URL(href, BASE + currentPage());

/** The href that leads to a path relative to this page, in a folder of files or in the single file. */
function linkTo(href) {
  if (document.body.dataset.medium !== "single") return href;
  const { pathname, hash } = resolved(href);
  // The published copy's own key is the only one that does not belong to a page.
  const keys = new URLSearchParams([...fragment()].filter(([key]) => key === "resident"));
  keys.set("page", pathname.slice(1));
  return `#${keys.toString().replaceAll("%2F", "/")}${hash.replace("#", "&")}`;
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** `start` wires up whichever page has been put in place. */
async function openSingleFile(start) {
  const parts = ["title", ".masthead nav", "main", "footer"];
  const overview = parts.map((selector) => one(selector).cloneNode(true));
  const { section } = document.body.dataset;
  const files = await unpack(one("#packed").textContent);
  // Each script beside the pages only sets a global to some JSON, and the policy allows none to run.
  for (const [path, text] of Object.entries(files)) {
    const [, name, json] = (path.endsWith(".js") && /^window\.(\w+) = (.*);\s*$/s.exec(text)) || [];
    if (name) window[name] = JSON.parse(json);
  }
  one(".brand").href = linkTo(`/${OVERVIEW}`);

  let shown;
  const show = () => {
    const path = currentPage();
    if (path === shown) return sectionNamed()?.scrollIntoView();
    const known = path.endsWith(".html") && Object.hasOwn(files, path);
    const page = known && new DOMParser().parseFromString(files[path], "text/html");
    parts.forEach((selector, part) => one(selector).replaceWith(page ? one(selector, page) : overview[part].cloneNode(true)));
    document.body.dataset.section = page ? page.body.dataset.section : section;
    for (const link of all(":is(nav, main, footer) a[href]:not([href^='#'])")) rewire(link, files);
    const place = history.state?.place;
    if (shown) {
      scrollTo(0, 0);
      one("main").focus({ preventScroll: true });
    }
    shown = path;
    start();
    if (place) returnTo(place);
    else sectionNamed()?.scrollIntoView();
  };
  addEventListener("hashchange", show);
  keepPlace(() => shown === currentPage());
  show();
}

/** A link to page.html#id becomes a key with no value. */
function sectionNamed() {
  const id = location.hash.slice(1).split("&").find((key) => !key.includes("="));
  return id ? document.getElementById(id) : null;
}

/** The browser would restore the scroll before the page is back, so each history entry holds its own. */
function keepPlace(isShown) {
  history.scrollRestoration = "manual";
  const save = () => {
    const place = { top: scrollY, open: all("details").map((details) => details.open) };
    if (isShown()) history.replaceState({ ...history.state, place }, "");
  };
  let resting;
  addEventListener("scroll", () => {
    clearTimeout(resting);
    resting = setTimeout(save, 350); // Safari allows 100 changes of history in 30 s
  });
  addEventListener("click", save, true);
}

function returnTo({ top, open }) {
  all("details").forEach((details, number) => (details.open = open[number] ?? details.open));
  scrollTo(0, top);
  if (document.documentElement.dataset.drawn === "true") return;
  // Charts that are still being drawn can change the page's height. The reader's own moves come first.
  const moved = new AbortController();
  for (const type of ["wheel", "pointerdown", "keydown", "hashchange"]) {
    addEventListener(type, () => moved.abort(), { signal: moved.signal, passive: true });
  }
  const drawn = new MutationObserver(() => {
    if (document.documentElement.dataset.drawn !== "true") return;
    scrollTo(0, top);
    moved.abort();
  });
  drawn.observe(document.documentElement, { attributeFilter: ["data-drawn"] });
  moved.signal.onabort = () => drawn.disconnect();
}

function rewire(link, files) {
  const href = link.getAttribute("href");
  const { origin, pathname } = resolved(href);
  if (`${origin}/` !== BASE) return;
  link.href = linkTo(href);
  if (!link.hasAttribute("download")) return;
  link.onclick = (event) => {
    event.preventDefault();
    saveFile(pathname.split("/").pop(), new Blob([files[pathname.slice(1)]]));
  };
}
