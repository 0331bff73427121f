/* What each view is given for the current selection, and what it says when that leaves it empty. */
/* global one, isoDate */
/* exported feedFor, ganttRows, averageDay */

function feedFor(name, page) {
  const { only, sector, criterion } = page.selection;
  return { ...FEEDS[name]?.(page), params: { only, sector, criterion } };
}

const FEEDS = {
  tree(page) {
    const { tiles } = page.specs.tree.datasets;
    const isWeighed = anyChosen(page, tiles.map(({ a }) => a));
    const notice = tiles.length ? !isWeighed && "No chosen activity has any weight in a score." : whyUnscored(page, "x");
    return { data: { picked: picked(page) }, notice };
  },

  grading(page) {
    const range = page.dragged ?? page.selection.range;
    const data = { days: page.scores, picked: picked(page), range: range ? [{ from: range[0], to: range[1] }] : [] };
    return { data, marks: 3 * page.scores.length, notice: whyUnscored(page, "score") && whyUnscored(page, "x") };
  },

  map(page) {
    const inside = page.scores.filter((day) => inRange(page, day));
    const outside = page.scores.filter((day) => !inRange(page, day));
    const unplaced = picked(page).filter(({ x }) => x === null);
    const notice =
      whyUnscored(page, page.selection.sector || "x") ||
      (inside.every(({ x }) => x === null) && "No day in this range was scored.") ||
      (unplaced.length && `Not scored, so not on the map: ${unplaced.map(({ label }) => label).join(", ")}.`);
    return { data: { inside, outside, picked: picked(page) }, marks: 3 * page.scores.length, notice };
  },

  gantt(page) {
    const { picks, mode } = page.selection;
    const rows = ganttRows(page).rows.map(({ day, label, status, verdict, flagged, a, s, e, own }, row) => ({
      day, label, status, verdict, flagged, a, s, e, own, row,
    }));
    // Apart from the rows, so that a pick does not redraw every bar.
    const marked = rows.flatMap(({ day, row }) => (picks.includes(day) ? [{ row, pick: picks.indexOf(day) }] : []));
    const barsADay = page.days.reduce((sum, { a }) => sum + a.length, 0) / page.days.length;
    const notice = rows.length
      ? !anyChosen(page, rows.flatMap(({ a }) => a)) && nothingOf(page, "on these dates")
      : "No date is picked.";
    const spec = ganttSpec(mode);
    const savedHeight = Math.max(rows.length, 1) * rowHeight(page);
    return { spec, data: { rows, marked }, marks: barsADay * rows.length, notice, savedHeight };
  },

  heat(page) {
    const usual = averageDay(page);
    const dates = picked(page);
    const slots = usual.shares.length / page.activities.length;
    const usually = usual.shares.flatMap((share, cell) => (share ? [Math.floor(cell / slots)] : []));
    const isEmpty = !anyChosen(page, [...usually, ...dates.flatMap(({ a, own }) => a.filter((_, bar) => own[bar]))]);
    const tallest = page.specs.heat.usermeta.lane * (page.selection.only.length || Infinity);
    return { data: { usual: [usual], picked: dates }, tallest, notice: isEmpty && nothingOf(page, "on these dates") };
  },

  radar(page) {
    const series = [averageDay(page), ...picked(page)];
    const happened = series.flatMap(({ counts }) => counts.flatMap((count, a) => (count ? [a] : [])));
    return { data: { series }, notice: !anyChosen(page, happened) && nothingOf(page, "on these dates") };
  },

  clusters(page) {
    const { points } = page.specs.clusters.datasets;
    const isEmpty = !anyChosen(page, points.map(({ a }) => a));
    return { marks: points.length, notice: isEmpty && "None of these is timed in the baseline. Toilet visits are only counted." };
  },

  space(page) {
    const dates = picked(page);
    const isUsed = anyChosen(page, dates.flatMap(({ pa }) => pa));
    const what = page.selection.only.length ? "during the chosen activities " : "";
    const notice = dates.length ? !isUsed && `No sensor was set off ${what}on these dates.` : "Pick a date to see where it was spent.";
    return { data: { picked: dates }, notice };
  },
};

const ganttSpec = (mode) => (mode === "timeline" ? "gantt" : `gantt-${mode}`);

function rowHeight({ specs, selection: { mode, only } }) {
  const { rows } = specs[ganttSpec(mode)].usermeta;
  return rows[only.length] ?? rows[0];
}

function picked({ selection: { picks }, byDay }) {
  return picks.map((day, pick) => ({ ...byDay.get(day), pick, picks: picks.length }));
}

function inRange({ selection: { range } }, { day }) {
  return !range || (range[0] <= day && day <= range[1]);
}

function anyChosen({ selection: { only } }, activities) {
  return activities.some((a) => !only.length || only.includes(a));
}

function nothingOf({ selection: { only } }, when) {
  return `${only.length ? "None of the chosen activities" : "Nothing"} was recorded ${when}.`;
}

function whyUnscored(page, score) {
  const isJudged = page.scores.some(({ status }) => status === "usual" || status === "unusual");
  const reason = isJudged ? "No activity is in the score." : "There are too few fully recorded days to score.";
  return page.scores.every((day) => day[score] === null) && reason;
}

function datesInWords(first, last) {
  const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });
  return format.formatRange(new Date(isoDate(first)), new Date(isoDate(last)));
}

/** The grey of the heat Gantt and the radar: the record's average day, or the chosen range's. */
function averageDay(page) {
  const key = page.selection.range?.join();
  const days = key ? page.days.filter((day) => day.whole && inRange(page, day)) : [];
  if (!days.length) return page.average;
  if (page.ranged?.key === key) return page.ranged;
  const touched = page.average.shares.map(() => 0);
  for (const day of days) for (const cell of day.cells) touched[cell] += 1;
  const total = (a) => days.reduce((sum, day) => sum + day.counts[a], 0);
  page.ranged = {
    ...page.average,
    key,
    shares: touched.map((count) => count / days.length),
    counts: page.activities.map((_, a) => total(a) / days.length),
    basis: `${days.length} fully recorded ${days.length > 1 ? "days" : "day"}, ${datesInWords(days[0].day, days.at(-1).day)}`,
  };
  return page.ranged;
}

/** Every listed date in order, and the page of them that fits the chart and holds the date on show. */
function ganttRows(page) {
  const { picks, dates, sort, showing, mode } = page.selection;
  const { padding } = page.specs[ganttSpec(mode)];
  const room = one("[data-chart=gantt] .plot").clientHeight - padding.top - padding.bottom;
  const fit = Math.max(Math.floor(room / rowHeight(page)), 3);
  const listed = page.days.filter((day) => (dates === "picked" ? picks.includes(day.day) : inRange(page, day)));
  if (sort === "score") listed.sort((a, b) => (b.score ?? -1) - (a.score ?? -1));
  // Dates are paged from the end, so that the latest page is a full one.
  const shift = sort === "date" ? (fit - (listed.length % fit)) % fit : 0;
  const wanted = listed.findIndex((day) => day.day === showing);
  const position = wanted >= 0 ? wanted : sort === "date" ? listed.length - 1 : 0;
  const end = (Math.floor((position + shift) / fit) + 1) * fit - shift;
  const first = Math.max(end - fit, 0);
  return { listed, first, rows: listed.slice(first, end) };
}
