from playwright.sync_api import expect


def test_the_check_tab_says_when_it_cannot_tell(visit):
    lab = visit("mistakes=penalty_halved&l2=0.05&tab=check")
    verdict = lab.page.locator(".verdict")
    expect(verdict).to_contain_text("The gradient is wrong")
    for epsilon, words in ("1", "too large to tell"), ("1e-12", "Too small to check"):
        lab.field("Epsilon").select_option(epsilon)
        expect(verdict).to_contain_text(words)
