/* A chart by keyboard: the arrows go from mark to mark and tell its value, and Enter clicks it. */
/* global one, element, showTooltip, hideTooltip */
/* exported wireKeys */

function wireKeys(figure) {
  const { plot, node } = figure;
  const cursor = element("div", { className: "cursor", hidden: true });
  const spoken = element("p", { className: "unseen", role: "status" });
  const ariaLabel = `${one("h2, h3", node).textContent}. Arrow keys read its values, and Enter chooses one.`;
  Object.assign(plot, { tabIndex: 0, role: "application", ariaLabel });
  plot.after(cursor, spoken);

  let at = null;
  const visit = (stop) => {
    at = stop;
    cursor.hidden = !stop;
    spoken.textContent = stop?.text ?? "";
    if (!stop) return hideTooltip();
    const { left, top } = figure.spec.padding;
    const { x1, y1, x2, y2 } = stop.bounds;
    const edges = { left: plot.offsetLeft + left + x1, top: plot.offsetTop + top + y1, width: x2 - x1, height: y2 - y1 };
    for (const [name, pixels] of Object.entries(edges)) cursor.style[name] = `${pixels}px`;
    cursor.scrollIntoView({ block: "nearest" });
    // After any scrolling, which hides the tooltip.
    return requestAnimationFrame(() => {
      const box = cursor.getBoundingClientRect();
      if (at === stop) showTooltip(stop.text, box.right, box.top);
    });
  };
  plot.onblur = plot.onmousedown = () => visit(null);
  plot.onkeydown = (event) => {
    if (!figure.view || event.altKey || event.ctrlKey || event.metaKey) return;
    const stops = stopsOf(figure.view);
    const index = stops.findIndex(({ id }) => id === at?.id);
    if (Object.hasOwn(MOVES, event.key)) visit(MOVES[event.key](stops, index) ?? stops[index] ?? stops[0]);
    else if (index >= 0 && (event.key === "Enter" || event.key === " ")) figure.act(stops[index].datum);
    else return;
    event.preventDefault();
  };
}

const MOVES = {
  ArrowRight: (stops, index) => stops[index + 1],
  ArrowLeft: (stops, index) => stops[index - 1],
  ArrowDown: (stops, index) => nearest(stops, stops[index], 1),
  ArrowUp: (stops, index) => nearest(stops, stops[index], -1),
  Home: (stops) => stops[0],
  End: (stops) => stops.at(-1),
};

/** Every mark that has a tooltip, in reading order. Marks that say the same in one place count once. */
function stopsOf(view) {
  const marks = view.scenegraph().root.items[0].items.filter(({ role }) => role === "mark");
  const stops = new Map();
  for (const { tooltip: text, datum, bounds, x, y } of marks.flatMap(({ items }) => items)) {
    const id = [text, Math.round(x), Math.round(y)].join();
    if (!text) continue;
    if (stops.has(id)) stops.get(id).bounds.union(bounds);
    else stops.set(id, { id, text, datum, bounds: bounds.clone(), y: Math.round((bounds.y1 + bounds.y2) / 2) });
  }
  return [...stops.values()].sort((a, b) => a.y - b.y || a.bounds.x1 - b.bounds.x1);
}

/** On the next line of marks, below (1) or above (-1). */
function nearest(stops, from, direction) {
  const beyond = from ? stops.filter(({ y }) => (y - from.y) * direction > 0) : [];
  const line = beyond.at(direction > 0 ? 0 : -1)?.y;
  const apart = ({ bounds }) => Math.abs(bounds.x1 - from.bounds.x1);
  return beyond.filter(({ y }) => y === line).sort((a, b) => apart(a) - apart(b))[0];
}
