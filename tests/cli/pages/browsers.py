"""The system's Chromium, Firefox and WebKit behind one small interface. None of them can resolve a host."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest
from marionette_driver.errors import MarionetteException
from marionette_driver.marionette import Marionette
from selenium import webdriver

PHONE, DESKTOP = (360, 600), (1200, 700)  # what is left for the page, below the browser's own bars


class Browser:
    """Over Selenium. Marionette, which drives Firefox, has the same commands, a few under other names."""

    def __init__(self, driver):
        self.driver = driver

    def go(self, address):
        self.driver.get(address)

    def back(self):
        self.driver.back()

    def reload(self):
        self.driver.refresh()

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def tap(self, selector):
        """A real click, which fails if something covers the element."""
        self.run("document.querySelector(arguments[0]).scrollIntoView({block: 'nearest'})", selector)
        self.find(selector).click()

    def each(self, selector, value):
        """A JavaScript expression's value for each element `e` that is displayed."""
        shown = "[...document.querySelectorAll(arguments[0])].filter((e) => e.getClientRects().length)"
        return self.run(f"return {shown}.map((e) => {value})", selector)

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.each(selector, "e.innerText")]

    def text(self, selector):
        return " ".join(self.texts(selector))

    def boxes(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")

    def in_view(self, selector):
        width, height = self.size()
        boxes = self.boxes(selector)
        return bool(boxes) and all(
            min(box["top"], box["left"], height - box["bottom"], width - box["right"]) > -1 for box in boxes
        )

    def size(self):
        return tuple(self.run("return [innerWidth, innerHeight]"))

    def resize(self, size):
        if (now := self.size()) != size:
            window = self.window()
            self.driver.set_window_rect(
                width=window["width"] + size[0] - now[0], height=window["height"] + size[1] - now[1]
            )
            until(lambda: self.size() == size)

    def window(self):
        return self.driver.get_window_rect()


class Chromium(Browser):
    def resize(self, size):
        phone = {"width": size[0], "height": size[1], "deviceScaleFactor": 0, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)


class Firefox(Browser):
    def go(self, address):
        self.driver.navigate(address)

    def back(self):
        self.driver.go_back()

    def reload(self):
        """As a reader does. Marionette's own is a forced reload, which forgets the place."""
        self.run("window.stale = true; setTimeout(() => location.reload())")

        def loaded():
            with suppress(MarionetteException):  # the page is being unloaded
                return self.run("return !window.stale && document.readyState === 'complete'")

        until(loaded)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments, sandbox=None)

    def window(self):
        return self.driver.window_rect


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


@contextmanager
def chromium(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = _program("chromium", package="chromium")
    for flag in "headless", "no-sandbox", "disable-gpu", "disable-component-update", "hide-scrollbars":
        options.add_argument(f"--{flag}")
    # One renderer for all pages, no toolbar and no emulated GPU: that halves the work.
    for flag in "disable-site-isolation-trials", "renderer-process-limit=1", "disable-software-rasterizer":
        options.add_argument(f"--{flag}")
    options.add_argument("--disable-features=RenderDocument,BackForwardCache,SpareRendererForSitePerProcess")
    options.add_argument("--disable-extensions")
    options.add_argument("--app=data:,")
    options.add_argument("--no-proxy-server")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    service = webdriver.ChromeService(_program("chromedriver", package="chromium-driver"))
    with webdriver.Chrome(options, service) as driver:
        yield Chromium(driver)


@contextmanager
def firefox(folder):
    program = _program("firefox-esr", "firefox", package="firefox-esr")
    _allow_narrow_windows(folder / "profile" / "chrome" / "userChrome.css", "min-width: 0 !important")
    preferences = {
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "toolkit.legacyUserProfileCustomizations.stylesheets": True,
        "ui.useOverlayScrollbars": 1,
        "gfx.webrender.software": True,
        "dom.ipc.processPrelaunch.enabled": False,
    }
    places = {"profile": str(folder / "profile"), "workspace": str(folder), "gecko_log": str(folder)}
    driver = Marionette(bin=program, app="fxdesktop", port=0, headless=True, prefs=preferences, **places)
    try:
        driver.start_session()
        yield Firefox(driver)
    finally:
        driver.cleanup()


@contextmanager
def webkit(folder):
    program = _program("WebKitWebDriver", package="webkit2gtk-driver")
    _allow_narrow_windows(folder / "gtk-3.0" / "gtk.css", "min-width: 0; padding: 0; margin: 0")
    with _display() as display:
        settings = {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "CACHE", "DATA")}
        settings |= {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
        service = webdriver.WebKitGTKService(program, env=os.environ | settings)
        with webdriver.WebKitGTK(service=service) as driver:
            yield Browser(driver)


ENGINES = {engine.__name__: engine for engine in (chromium, firefox, webkit)}


def _allow_narrow_windows(sheet, style):
    """The browser's own toolbar would keep its window wider than a phone."""
    sheet.parent.mkdir(parents=True)
    sheet.write_text(f"* {{ {style} }}")


@contextmanager
def _display():
    """WebKitGTK has no headless mode."""
    command = [_program("Xvfb", package="xvfb"), "-displayfd", "1", "-screen", "0", "2600x1800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def _program(*names, package):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed; Debian's package is {package}")
