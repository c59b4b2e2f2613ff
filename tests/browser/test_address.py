"""One module owns the address, and addresses outlive the release that made them."""

import re

from playwright.sync_api import expect

from backprop_lab.server.web.assets import FILES

FROM_FIRST_RELEASE = (
    "data=moons&size=200&noise=0.1&test=0.25&inputs=x1,x2&data_seed=3&hidden=3,2"
    "&activation=relu,sin&output=sigmoid&init=he&init_scale=1&biases=frozen&seed=5&loss=log"
    "&optimizer=adam&rate=0.02&batch=full&l2=0.5&l1=0&reduction=sum&precision=float32&log=1"
)


def test_one_module_touches_the_fragment_and_the_history():
    use = re.compile(rb"location\.hash|\bhistory\.(state|\w+\()|hashchange|popstate")
    users = [name for name, text in FILES.items() if name.startswith("js/") and use.search(text)]
    assert users == ["js/common/address.js"]


def test_an_address_in_the_first_releases_form_opens_unchanged(visit):
    lab = visit(FROM_FIRST_RELEASE, newcomer=True)
    lab.press("More controls")
    expect(lab.field("Hidden layers")).to_have_value("3,2")
    expect(lab.field("Optimiser")).to_have_value("adam")
    lab.type("Learning rate α", "0.03")
    changed = FROM_FIRST_RELEASE.replace("rate=0.02", "rate=0.03")
    expect(lab.page).to_have_url(re.compile(f"#{re.escape(changed)}&notation=theta&chosen="))


def test_the_complaint_about_a_link_goes_when_another_opens(visit):
    lab = visit("data=nowhere")
    complaint = lab.page.get_by_text("This link cannot be opened").first
    expect(complaint).to_be_visible()
    lab.page.evaluate("location.hash = 'data=xor&hidden=5'")
    expect(lab.field("Hidden layers")).to_have_value("5")
    assert not complaint.is_visible()
