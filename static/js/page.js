/* Starts a page: reads its data, draws its figures and keeps them in step with the selection. */
/* global one, all, Figure, darkScheme, fragment, readSelection, feedFor, hideTooltip, onPageStart */
/* global wireView, wireDragging, wireControls, showControls, wireClassification */
/* global reloadWhenRebuilt, openSingleFile */

let current = null;

function start() {
  for (const figure of current?.figures ?? []) figure.view?.finalize();
  hideTooltip();
  for (const begin of onPageStart) begin();
  wireClassification();
  current = one("#page-data") && linkedPage(JSON.parse(one("#page-data").textContent));
  document.documentElement.dataset.drawn = !current;
  if (current) drawInTurn(current);
}

function linkedPage({ specs = {}, days = [], opening = [] }) {
  const page = {
    ...window.shvisViews,
    specs: { ...window.shvisViews.specs, ...specs },
    days,
    opening,
    byDay: new Map(days.map((day) => [day.day, day])),
    // Without their lists, for the views that show every date at once.
    scores: days.map((day) => Object.fromEntries(Object.entries(day).filter(([, value]) => !Array.isArray(value)))),
    figures: [],
    /** Brings the figures whose names begin with `prefix` up to date, those on screen first. */
    async refresh(prefix = "") {
      page.selection = readSelection(page);
      showControls(page);
      const due = page.figures.filter((figure) => figure.name.startsWith(prefix));
      await inTurn(page, due);
    },
  };
  page.selection = readSelection(page);
  wireControls(page);
  showControls(page);
  return page;
}

async function drawInTurn(page) {
  page.figures = all("[data-chart]").map((node) => new Figure(node, page, wireView));
  page.figures.filter(({ name }) => name.startsWith("grading")).forEach(wireDragging);
  const target = document.getElementById(fragment().get("at"));
  target?.scrollIntoView();
  await inTurn(page, page.figures);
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
  if (link && plain && !event.target.closest("input, textarea")) one(link)?.click();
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
if (medium === "served") reloadWhenRebuilt();
// The single file must swap its page before the selection is read.
Promise.resolve(medium === "single" ? openSingleFile(start) : start()).then(() =>
  addEventListener("hashchange", () => current?.refresh()),
);
