/* What the reader has chosen. It lives in the URL's fragment, so a view can be shared and Back works. */
/* global isoDate, dayNumber */
/* exported fragment, readSelection, writeSelection, togglePick, toggleActivities, chooseRange, rangeWithin */

const MOST_PICKS = 3;
// The first of each is the default.
const CHOICES = {
  mode: ["timeline", "layered", "cumulative"],
  sort: ["date", "score"],
  dates: ["all", "picked"],
  sector: ["", "duration", "times", "start_time"],
  criterion: ["time", "duration", "order", "location"],
  large: ["", "tree", "grading", "map", "gantt", "heat", "radar", "space"],
};

const fragment = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

/** Anything in the fragment that this page does not have is ignored. */
function readSelection(page) {
  const given = fragment();
  const days = (key) => (given.get(key) ?? "").split(",").map(dayNumber).filter((day) => page.byDay.has(day));
  const range = days("range").sort((a, b) => a - b);
  const choices = Object.entries(CHOICES).map(([key, values]) => [
    key,
    values.includes(given.get(key)) ? given.get(key) : values[0],
  ]);
  const picks = given.has("picks") ? [...new Set(days("picks"))].slice(0, MOST_PICKS) : page.opening;
  return {
    picks,
    range: range.length === 2 ? range : null,
    only: page.activities.flatMap((key, position) => (given.getAll("only").includes(key) ? [position] : [])),
    // A date that the Gantt chart's page of rows must hold.
    showing: days("showing")[0] ?? picks[0] ?? null,
    ...Object.fromEntries(choices),
  };
}

function writeSelection(page, change) {
  const given = fragment();
  for (const [key, value] of Object.entries(change)) {
    given.delete(key);
    if (value === null || value === CHOICES[key]?.[0]) continue;
    if (key === "only") value.forEach((position) => given.append(key, page.activities[position]));
    else given.set(key, key in CHOICES ? value : [value].flat().map(isoDate).join(","));
  }
  history.pushState(null, "", `#${given.toString().replaceAll("%2C", ",").replaceAll("%2F", "/")}`);
  page.refresh();
}

/** A fourth pick replaces the oldest. */
function togglePick(page, day) {
  const { picks, showing } = page.selection;
  if (!page.byDay.has(day)) return;
  if (picks.includes(day)) writeSelection(page, { picks: picks.filter((picked) => picked !== day), showing });
  else writeSelection(page, { picks: [...picks, day].slice(-MOST_PICKS), showing: day });
}

/** Chooses these activities too or, if all of them are chosen already, lets them go. */
function toggleActivities(page, positions) {
  const { only } = page.selection;
  const without = only.filter((chosen) => !positions.includes(chosen));
  const areChosen = positions.every((position) => only.includes(position));
  writeSelection(page, { only: areChosen ? without : [...without, ...positions] });
}

function rangeWithin({ days }, ends) {
  return ends.map((day) => Math.min(Math.max(day, days[0].day), days.at(-1).day)).sort((a, b) => a - b);
}

function chooseRange(page, ends) {
  writeSelection(page, { range: ends && rangeWithin(page, ends), showing: null });
}
