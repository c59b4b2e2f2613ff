"""A page in Firefox or WebKit, as a test drives it through Selenium."""

import numpy as np
from selenium.common import StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

# One script, since asking about each element in turn takes seconds.
FIRST_SHOWN = """const [selector, text] = arguments;
    return [...document.querySelectorAll(selector)].find(
        (each) => each.checkVisibility() && each.textContent.includes(text)) ?? null"""
NOTE_ERRORS = """window.thrown = [];
    addEventListener("error", (event) => thrown.push(event.message));
    addEventListener("unhandledrejection", (event) => thrown.push(String(event.reason)))"""
DECODE = """const [png, element, side] = arguments;
    const { x, y, width, height } = element.getBoundingClientRect();
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
    const context = new OffscreenCanvas(side, side).getContext("2d");
    return image.decode().then(() => {
        context.drawImage(image, x, y, width, height, 0, 0, side, side);
        return [...context.getImageData(0, 0, side, side).data];
    })"""
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Window:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def until(self, look, fault=""):
        wait = WebDriverWait(self.driver, 20, 0.1, [StaleElementReferenceException])
        return wait.until(lambda _: look(), fault)

    def open(self, path):
        self.driver.get(self.url + path)
        self.driver.execute_script(NOTE_ERRORS)

    def reload(self):
        self.driver.refresh()
        self.driver.execute_script(NOTE_ERRORS)

    def resize(self, width):
        self.driver.set_window_size(width, 860)
        self.until(lambda: abs(self.evaluate("innerWidth") - width) < 50)
        self.settle()

    def settle(self):
        """Waits for whatever the page has put off until its next frame."""
        self.evaluate(TWO_FRAMES)

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def errors(self):
        """What the page has thrown since `open` or `reload`."""
        # A layout that takes a second frame to settle is reported as an error, but is not one.
        return [
            text
            for text in self.evaluate("window.thrown ?? []")
            if "ResizeObserver loop" not in text
        ]

    def shown(self, selector, text=""):
        """The first element on show that has that text in it, if there is one."""
        return self.driver.execute_script(FIRST_SHOWN, selector, text)

    def find(self, selector, text=""):
        return self.until(lambda: self.shown(selector, text), f"no {selector} has {text!r}")

    def text(self, selector):
        return self.until(lambda: self.find(selector).text, f"{selector} is empty")

    def pixels(self, selector, side):
        """That element in a screenshot of an unscrolled page, shrunk to side × side × RGBA."""
        element, png = self.find(selector), self.driver.get_screenshot_as_base64()
        return np.reshape(self.driver.execute_script(DECODE, png, element, side), (side, side, 4))

    def press(self, label):
        self.find("button:enabled", label).click()

    def enter(self, selector, text):
        self.find(selector).send_keys(text + Keys.ENTER)
