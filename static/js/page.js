/* Starts a page: reads its data, draws its figures and keeps them in step with the selection. */
/* global one, all, Figure, darkScheme, fragment, readSelection, feedFor, hideTooltip, onPageStart, linkTo */
/* global actOn, wireDragging, wireControls, showControls, openSingleFile */

// A selection in a link to one of the carer's pages leads on to the views that can show it.
const EXPLORER_KEYS = ["picks", "range", "only", "mode"];
let current = null;

function start() {
  for (const figure of current?.figures ?? []) figure.view?.finalize();
  hideTooltip();
  for (const begin of onPageStart) begin();
  const data = one("#page-data");
  current = data && linkedPage(JSON.parse(data.textContent));
  document.documentElement.dataset.drawn = !current;
  if (current) current.refresh();
  else if (EXPLORER_KEYS.some((key) => fragment().has(key)) && one("nav a[href*='explore.html']")) {
    const keys = [...fragment()].filter(([key]) => !["page", "at"].includes(key));
    location.replace(linkTo(`explore.html#${new URLSearchParams(keys)}`));
  }
}

function linkedPage({ specs = {}, days = [], opening = [] }) {
  const page = {
    ...window.shvisViews,
    specs: { ...window.shvisViews.specs, ...specs },
    days,
    opening,
    isExplorer: Boolean(one(".board")),
    byDay: new Map(days.map((day) => [day.day, day])),
    // Without their lists, for the views that show every date at once.
    scores: days.map((day) => Object.fromEntries(Object.entries(day).filter(([, value]) => !Array.isArray(value)))),
    /** Brings every figure up to date, or only the one named. */
    async refresh(name) {
      page.selection = readSelection(page);
      showControls(page);
      await inTurn(page, page.figures.filter((figure) => !name || figure.name === name));
    },
  };
  page.figures = all("[data-chart]").map((node) => new Figure(node, page, actOn));
  page.figures.filter(({ name }) => name === "grading").forEach(wireDragging);
  wireControls(page);
  return page;
}

/** What is on screen is drawn at once. The rest follow one at a time, so that the page stays responsive. */
async function inTurn(page, figures) {
  const onScreen = ({ node }) => {
    const { top, bottom } = node.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  };
  const show = (figure) => page === current && figure.show(feedFor(figure.name, page));
  const [now, later] = [figures.filter(onScreen), figures.filter((figure) => !onScreen(figure))];
  page.pending = (page.pending ?? 0) + 1;
  document.documentElement.dataset.drawn = false;
  await Promise.all(now.map(show));
  await new Promise((painted) => (document.hidden ? painted() : requestAnimationFrame(painted)));
  for (const figure of later) {
    await new Promise((idle) => setTimeout(idle));
    await show(figure);
  }
  page.pending -= 1;
  if (page === current) document.documentElement.dataset.drawn = !page.pending;
}

function turnDay(event) {
  const link = { ArrowLeft: "[rel=prev]", ArrowRight: "[rel=next]" }[event.key];
  const plain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
  if (link && plain && !event.target.closest("input, textarea, .plot")) one(link)?.click();
}

/** A link to a section must not replace the selection in the fragment. */
function jumpToSection(event) {
  const href = event.target.closest("a")?.getAttribute("href");
  const section = href?.startsWith("#") && document.getElementById(href.slice(1));
  if (!section) return;
  event.preventDefault();
  section.scrollIntoView();
  section.focus({ preventScroll: true });
}

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => current?.refresh(), 120);
});
addEventListener("scroll", hideTooltip, { passive: true });
addEventListener("keydown", turnDay);
addEventListener("click", jumpToSection);
// Paper is white, and printing does not wait for figures that take their turn. Nor does it wait for a
// floor plan to load again, which has a background of its own and needs no redrawing.
darkScheme.addEventListener("change", () => {
  const themed = current?.figures.filter((figure) => !figure.spec?.background) ?? [];
  for (const figure of themed) figure.show(feedFor(figure.name, current));
});

const medium = document.body.dataset.medium;
// The single file must swap its page before the selection is read.
Promise.resolve(medium === "single" ? openSingleFile(start) : start()).then(() =>
  addEventListener("hashchange", () => current?.refresh()),
);
