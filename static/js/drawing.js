/* One figure: draws its Vega-Lite spec to fill its box, and afterwards sends the view only what has changed. */
/* global one, element, showTooltip, wireKeys */
/* exported Figure, darkScheme, embed */

const darkScheme = matchMedia("screen and (prefers-color-scheme: dark)");
// SVG is sharp and prints well, but past this many marks only a canvas keeps up with a click.
const MOST_SVG_MARKS = 1500;

class Figure {
  /** `act` is told of each mark that is clicked, or chosen with the keyboard. */
  constructor(node, page, act) {
    this.node = node;
    this.name = node.dataset.chart;
    this.plot = one(".plot", node);
    this.notice = element("p", { className: "why-empty", hidden: true });
    this.page = page;
    this.act = (datum) => datum && act(this, datum);
    this.work = Promise.resolve();
    this.plot.after(this.notice);
    this.wantHeight(page.specs[this.name]);
    wireKeys(this);
  }

  /** The style sheet uses this where the layout does not set the height itself. */
  wantHeight({ height, padding, usermeta: { aspect } }, most = Infinity) {
    const wanted = Math.min(height, most, aspect ? Math.round(aspect * this.plot.clientWidth) : Infinity);
    this.plot.style.setProperty("--height", `${wanted + padding.top + padding.bottom}px`);
  }

  /** Updates queue up, because a view cannot change while it is being drawn. */
  show(feed) {
    const settle = () => {
      const name = feed.spec ?? this.name;
      this.wantHeight(this.page.specs[name], feed.tallest);
      Object.assign(this.notice, { hidden: !feed.notice, textContent: feed.notice ?? "" });
      if (!this.plot.clientWidth) return undefined;
      this.feed = { ...feed, spec: name };
      const look = [name, this.plot.clientWidth, this.plot.clientHeight, darkScheme.matches].join();
      return look === this.look ? this.update(feed) : this.draw(look);
    };
    this.work = this.work.then(settle).catch((error) => console.error(this.name, error));
    return this.work;
  }

  /** The spec with what it now shows. */
  filled(more = {}) {
    const { spec, data = {}, params = {} } = this.feed;
    const given = this.page.specs[spec];
    const datasets = Object.entries({ ...given.datasets, ...data }).map(copied);
    const valued = (param) => (param.name in params ? { ...param, value: params[param.name] } : param);
    return { ...given, datasets: Object.fromEntries(datasets), params: given.params.map(valued), ...more };
  }

  async draw(look) {
    const { spec, data, params, marks = 0 } = this.feed;
    const { padding, background } = this.page.specs[spec];
    const width = Math.max(this.plot.clientWidth - padding.left - padding.right, 40);
    const height = Math.max(this.plot.clientHeight - padding.top - padding.bottom, 20);
    this.spec = this.filled({ width, height });
    this.view?.finalize();
    const theme = this.page.themes[darkScheme.matches && !background ? "dark" : "light"];
    const view = await embed(this.plot, this.spec, theme, marks > MOST_SVG_MARKS ? "canvas" : "svg");
    Object.assign(this, { view, look, sent: { ...data, ...params } });
    this.plot.view = view; // for the console, and for tests
    view.addEventListener("click", (_event, item) => this.name === "grading" || this.act(item?.datum));
  }

  async update({ data = {}, params = {} }) {
    const differs = ([name, value]) => !sameItems(this.sent[name], value);
    const declared = ([name]) => this.spec.params.some((param) => param.name === name);
    const datasets = Object.entries(data).filter(differs);
    const signals = Object.entries(params).filter(declared).filter(differs);
    for (const [name, rows] of datasets.map(copied)) this.view.data(name, rows);
    for (const [name, value] of signals) this.view.signal(name, value);
    Object.assign(this.sent, data, params);
    if (datasets.length || signals.length) await this.view.runAsync();
  }
}

async function embed(node, spec, theme, renderer) {
  const { view } = await vegaEmbed(node, spec, {
    mode: "vega-lite",
    config: structuredClone(theme),
    renderer,
    ast: true, // interprets expressions, so the page needs no unsafe-eval
    actions: false,
    defaultStyle: false,
    tooltip: (_handler, event, _item, text) => showTooltip(text, event?.clientX, event?.clientY),
  });
  return view;
}

/** Vega stamps an id on each row that it is given, and takes a row with a known id to be unchanged. */
function copied([name, rows]) {
  return [name, rows.map((row) => ({ ...row }))];
}

/** Whether two values are equal, looking inside lists and their rows but no deeper. */
function sameItems(before, after) {
  if (!Array.isArray(before) || !Array.isArray(after)) return before === after;
  const same = (a, b) => a === b || (typeof a === "object" && Object.keys(a).every((key) => a[key] === b[key]));
  return before.length === after.length && before.every((item, index) => same(item, after[index]));
}
