"""The lab page as a test drives it."""

import re
from decimal import Decimal

from playwright.sync_api import expect

from tests.support.runs import ROOT


def number(text):
    return float(text.replace("−", "-").rstrip("%"))


def last_place(text):
    """The size of one unit in a printed number's last digit."""
    return 10.0 ** Decimal(text.replace("−", "-")).as_tuple().exponent


def assert_prints(text, value):
    """`text` must be `value`, rounded to the digits that it shows."""
    assert abs(number(text) - value) <= 0.5000001 * last_place(text), (text, value)


class Lab:
    def __init__(self, page):
        self.page = page
        self.epoch = page.get_by_test_id("epoch")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).filter(visible=True).first

    def type(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def tab_to(self, target):
        for _ in range(100):
            self.page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError("Tab never reached it")

    def example(self, label):
        self.press("Examples")
        self.page.locator("#examples .item").filter(
            has=self.page.get_by_text(label, exact=True)
        ).click()

    def choose_data(self, label):
        self.page.get_by_role("button", name="Data set:").click()
        self.page.locator("#sets").get_by_role("button", name=label, exact=True).click()
        self.expect_data(label)

    def expect_data(self, label):
        name = re.compile(rf"Data set: {re.escape(label)}(\.|$)")
        expect(self.page.get_by_role("button", name=name)).to_be_visible()

    def choose_file(self, name, data):
        with self.page.expect_file_chooser() as chooser:
            self.example("Open a file…")
        chooser.value.set_files({"name": name, "mimeType": "", "buffer": data})

    def export(self, label):
        self.press("Export")
        with self.page.expect_download() as download:
            self.page.locator("#export").get_by_role("button", name=label).click()
        self.page.keyboard.press("Escape")
        return download.value.path().read_bytes()

    def expect_settings(self, **settings):
        """By their names in the address."""
        for name, text in settings.items():
            expect(self.page).to_have_url(re.compile(f"[#&]{name}={re.escape(str(text))}(&|$)"))

    def type_problem(self, **boxes):
        self.example("Type in your own…")
        for label, text in boxes.items():
            box = self.page.locator("#homework").get_by_label(label.replace("_", " "), exact=True)
            is_choice = box.evaluate("box => box.tagName") == "SELECT"
            box.select_option(text) if is_choice else box.fill(text)
        self.press("Open")
        expect(self.page.locator("#homework")).to_be_hidden()

    def choose(self, label):
        """A line of the menu that is open."""
        lines = self.page.locator(".item").filter(visible=True)
        lines.filter(has=self.page.get_by_text(label, exact=True)).click()

    def runs(self):
        """Opens My runs, and gives its rows."""
        self.press("My runs")
        expect(self.page.locator("#runs h2")).to_be_visible()
        return self.page.locator("#runs li")

    def open_run(self, text):
        self.runs().filter(has_text=text).first.get_by_role("button", name="Open").click()
        expect(self.page.locator("#runs")).to_be_hidden()

    def expect_moment(self, epoch, loss):
        expect(self.epoch).to_have_text(str(epoch))
        expect(self.page.get_by_test_id("train-loss")).to_have_text(loss)

    def another_tab(self, address=None):
        page = self.page.context.new_page()
        page.set_default_timeout(10_000)
        page.goto(address or self.page.url)
        return Lab(page)

    def neuron(self, layer, unit):
        return self.page.locator(f'[data-neuron="{layer}.{unit}"]')

    def text(self, test_id):
        return self.page.get_by_test_id(test_id).first.inner_text()

    def expect_phase(self, title):
        expect(self.page.locator("#phases [aria-current]")).to_have_attribute("data-tip", title)

    def go_to(self, title):
        self.page.locator(f'#phases [data-tip="{title}"]').click()
        self.expect_phase(title)

    def play_to(self, epoch):
        self.type("Last epoch", str(epoch))
        self.press("Play")
        expect(self.epoch).to_have_text(str(epoch))
        expect(self.button("Play")).to_be_visible()

    def play_until_accuracy(self, percent, seconds):
        self.press("Play")
        self.page.wait_for_function(
            "([figure, goal]) => parseFloat(figure.textContent) >= goal",
            arg=[self.page.get_by_test_id("test-accuracy").element_handle(), percent],
            timeout=seconds * 1000,
        )
        self.press("Pause")
        expect(self.button("Play")).to_be_visible()

    def layout_faults(self, smallest_type=0):
        """Once the panels have been drawn at their new sizes, and with the page at its top."""
        self.page.evaluate("""async () => {
          scrollTo(0, 0);
          for (let n = 0; n < 4; n++) await new Promise(requestAnimationFrame);
        }""")
        return self.page.evaluate(
            (ROOT / "tests/support/layout.js").read_text("utf-8"), smallest_type
        )

    def accessibility_faults(self, within="html"):
        """By every rule in the light theme, and by contrast in the dark one."""
        page, found = getattr(self.page, "page", self.page), []  # It may be a frame.
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
        for theme, rules in ("dark", {"runOnly": ["color-contrast"]}), ("light", {}):
            page.emulate_media(color_scheme=theme)
            run = "async ([within, rules]) => (await axe.run(within, rules)).violations"
            found += self.page.evaluate(run, [within, rules])
        return [
            (v["id"], [(n["html"][:90], n["failureSummary"]) for n in v["nodes"][:3]])
            for v in found
        ]
