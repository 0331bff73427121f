/* What a click or a drag in a view does to the selection. */
/* global togglePick, toggleActivities, chooseRange, rangeWithin */
/* exported actOn, wireDragging */

const DRAG_PIXELS = 5;

function actOn({ name, page }, datum) {
  if (["map", "gantt", "grading"].includes(name)) togglePick(page, datum.day);
  else if (["tree", "heat", "radar"].includes(name) && page.isExplorer && "a" in datum) toggleActivities(page, [datum.a]);
}

/** On the scores a click picks the date under it, however short its bar, and a drag chooses a range. */
function wireDragging(figure) {
  const { plot, page } = figure;
  const dayAt = (clientX) => {
    const x = clientX - plot.firstElementChild.getBoundingClientRect().left - figure.spec.padding.left;
    return Math.round(figure.view.scale("x").invert(x));
  };
  let from = null;
  const finish = () => {
    from = page.dragged = null;
    page.refresh("grading");
  };
  plot.onpointerdown = (event) => {
    if (figure.view && event.button === 0) from = event.clientX;
  };
  plot.onpointermove = (event) => {
    if (from === null || (!page.dragged && Math.abs(event.clientX - from) < DRAG_PIXELS)) return;
    plot.setPointerCapture(event.pointerId);
    page.dragged = rangeWithin(page, [from, event.clientX].map(dayAt));
    page.refresh("grading");
  };
  plot.onpointerup = (event) => {
    if (page.dragged) chooseRange(page, page.dragged);
    else if (from !== null) togglePick(page, dayAt(event.clientX));
    finish();
  };
  plot.onpointercancel = plot.onpointerleave = () => from !== null && finish();
}
