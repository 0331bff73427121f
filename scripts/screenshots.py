"""Remake the pictures in docs/images from the demo."""

import io
import shutil
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

NOW = "2025-06-29T09:30"
IMAGES = Path(__file__).parents[1] / "docs/images"
PHONE = (390, 800)
# Each picture's pages, side by side, and the size of their window.
PICTURES = {
    "overview": (["residents/flat/index.html"], (1280, 980)),
    "morning": (["index.html"], (1440, 640)),
    "day": (["residents/flat/days/2025-06-26.html"], (1280, 1100)),
    "phone": (
        [
            "residents/terrace/index.html",
            "residents/annexe/days/2025-06-28.html",
            "residents/bungalow/trends.html",
        ],
        PHONE,
    ),
    "explore": (["residents/flat/explore.html#picks=2025-05-14,2025-06-26,2025-05-11"], (1920, 1080)),
}
GAP = 24


def picture_of(page: Page, address: str) -> Image.Image:
    page.goto(address)
    page.wait_for_selector("html[data-drawn=true]")
    return Image.open(io.BytesIO(page.screenshot()))


with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    site = Path(folder) / "site"
    subprocess.run([sys.executable, "-m", "shvis_report", "demo", "--now", NOW, "--out", site], check=True)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for name, (paths, (width, height)) in PICTURES.items():
        page = browser.new_page(viewport={"width": width, "height": height})
        page.clock.set_fixed_time(datetime.fromisoformat(NOW))
        whole = Image.new("RGB", (len(paths) * (width + GAP) - GAP, height), "white")
        for place, path in enumerate(paths):
            whole.paste(picture_of(page, f"{site.as_uri()}/{path}"), (place * (width + GAP), 0))
        whole.save(IMAGES / f"{name}.png", optimize=True)
