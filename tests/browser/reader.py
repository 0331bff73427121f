"""A page in a real browser, used with the mouse and keyboard, and read back from what Vega drew."""

from datetime import date
from pathlib import Path

_MARKS = """(plot, type) => plot.view.scenegraph().root.items[0].items
  .filter((mark) => mark.role === 'mark' && mark.marktype === type)
  .map((mark) => mark.items.map((item) => ({
    ...Object.fromEntries(Object.entries(item.datum).filter(([, value]) => !Array.isArray(value))),
    _x: (item.bounds.x1 + item.bounds.x2) / 2 + plot.view.padding().left,
    _y: (item.bounds.y1 + item.bounds.y2) / 2 + plot.view.padding().top,
    _text: item.text, _tip: item.tooltip, _fill: item.fill, _opacity: item.opacity,
    _left: item.bounds.x1, _right: item.bounds.x2, _top: item.bounds.y1, _bottom: item.bounds.y2,
  })))"""
_BRING_INTO_SIGHT = """(plot, y) => {
  const at = plot.getBoundingClientRect().top + y;
  if (at < 180 || at > innerHeight - 5) scrollBy(0, at - innerHeight / 2);
}"""
_UNDRAWN = """(plots) => plots
  .filter(({ view }) => !view?.scenegraph().root.items[0].items
    .some((mark) => mark.role === 'mark' && mark.items.length))
  .map((plot) => plot.parentNode.dataset.chart)"""


def day_number(iso):
    return (date.fromisoformat(iso) - date(1970, 1, 1)).days


class Reader:
    def __init__(self, page, address, fragment, scripts):
        self.page, self.complaints = page, []
        url = address.as_uri() if isinstance(address, Path) else address
        own = ("data:", "blob:", "file:" if url.startswith("file:") else "/".join(url.split("/")[:3]))
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("dialog", lambda dialog: self.complaints.append(dialog.message))
        page.on("request", lambda request: request.url.startswith(own) or self.complaints.append(request.url))
        page.goto(f"{url}#{fragment}" if fragment else url)
        if scripts:
            self.settle()

    def settle(self):
        self.page.evaluate("new Promise((done) => setTimeout(done, 30))")
        self.page.wait_for_selector("html[data-drawn=true]")

    def press(self, selector):
        self.page.locator(selector).first.click()
        self.settle()

    def plot(self, chart):
        return self.page.locator(f"[data-chart={chart}] .plot")

    def marks(self, chart, kind, having=None):
        """The data of every drawn mark of a kind, or of those that have a certain field."""
        layers = self.plot(chart).evaluate(_MARKS, kind)
        return [item for layer in layers for item in layer if having is None or item.get(having) is not None]

    def values(self, chart, kind, field, having=None):
        return {item[field] for item in self.marks(chart, kind, having or field)}

    def point_at(self, chart, item):
        self.plot(chart).evaluate(_BRING_INTO_SIGHT, item["_y"])
        box = self.plot(chart).locator("> .marks").bounding_box()
        self.page.mouse.move(box["x"] + item["_x"], box["y"] + item["_y"], steps=3)

    def click(self, chart, item):
        self.point_at(chart, item)
        self.page.mouse.down()
        self.page.mouse.up()
        self.settle()

    def column(self, iso):
        """A date's place among the scores."""
        return next(item for item in self.marks("grading", "rect", "_tip") if item["day"] == day_number(iso))

    def pick(self, iso):
        self.click("grading", self.column(iso))

    def drag(self, first, last):
        self.point_at("grading", self.column(first))
        self.page.mouse.down()
        self.point_at("grading", self.column(last))
        self.page.mouse.up()
        self.settle()

    def picks(self):
        return [link.get_attribute("title") for link in self.page.locator(".picks a").all()]

    def notice(self, chart):
        return self.page.locator(f"[data-chart={chart}] .why-empty:visible").all_inner_texts()

    def activity(self, key):
        return self.page.evaluate("(key) => shvisViews.activities.indexOf(key)", key)

    def undrawn(self):
        return self.page.locator(".plot").evaluate_all(_UNDRAWN)

    def overflow(self):
        return self.page.evaluate(
            "document.documentElement.scrollWidth - document.documentElement.clientWidth"
        )
