"""Remakes docs/images/report.png from a real audit of a sample. Run it from the checkout's root."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import skillscan
from skillscan.reports import html

SAMPLE = "samples/harmful/credential-upload"
PICTURE = Path("docs/images/report.png")
WIDTH = 1200


def main() -> None:
    report = skillscan.audit(SAMPLE)
    with sync_playwright() as driver:
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        page = browser.new_page(viewport={"width": WIDTH, "height": 900}, color_scheme="light")
        page.set_content("".join(html.render(report.scanner, report.skills)))
        height = page.locator("#s1-data-flows figure").evaluate("figure => figure.getBoundingClientRect().bottom")
        page.screenshot(path=PICTURE, full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": height + 10})


if __name__ == "__main__":
    main()
