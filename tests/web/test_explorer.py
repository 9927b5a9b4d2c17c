"""Every view, in a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import firth

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, client):
    """Fails the test if the console has any message, a dialog opens, or anything is asked of another origin."""
    page = browser.new_page(base_url=client.url)
    page.set_default_timeout(60_000)
    page.faults = faults = []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1") or faults.append(request.url))
    yield page
    assert faults == []
    page.close()


def settled(page, address=None):
    if address:
        page.goto(address)
    expect(page.locator("main > :not(noscript)").first).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)


def panel(page, title):
    return page.locator(".panel", has=page.get_by_role("heading", name=title, exact=True))


@pytest.mark.parametrize(
    ("address", "text"),
    [
        ("/", "63 documents"),
        ("/api", "/solr/topics/select"),
        *((f"/{view}", "") for view in ("word", "why", "lines", "search", "relations", "phrases")),
        ("/word?item=violin", "Senses"),
        ("/word?item=cat NOT dog", "Neighbours"),
        ("/word?item=cat&space_b=early", "early"),
        ("/word?item=cat&where=year<1930&where_b=year>=1930", "Does its use differ?"),
        ("/why?a=cat&b=dog&space=early", "Shares"),
        ("/lines?query=cat&context=furry", "furry cat"),
        ("/search?query=zzz", "No document matches"),
        ("/relations?a=cat&b=furry&c=van", "What joins cat:furry"),
        ("/relations?mode=compare&a=anna:cat&b=chen:dog", "Both pairs in"),
        ("/relations?mode=search&query=X feeds the Y", "feeds the"),
        ("/phrases?a=Anna feeds the cat&b=Chen drives the van", "Each cup joins"),
    ],
)
def test_a_view_fits_a_phone(page, address, text):
    page.set_viewport_size({"width": 360, "height": 700})
    settled(page, address)
    expect(page.locator("main")).to_contain_text(text)
    expect(page.get_by_role("alert")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert all(image.evaluate("image => image.decode().then(() => image.width)") for image in page.locator("img").all())


def test_from_a_word_to_a_share_to_its_document_and_back(page, served):
    space = firth.Corpus.open(served).space()
    nearest = space.similar("violin")[0]
    share = [row for row in space.explain("violin", nearest.item) if row.kind == "direct"][1]
    settled(page, "/word")
    page.keyboard.type("violi")
    expect(page.get_by_role("option", name="violin")).to_have_count(2)
    while "violins" in (page.keyboard.press("ArrowDown") or page.locator("[aria-selected=true]").inner_text()):
        pass
    page.keyboard.press("Enter")
    page.get_by_role("link", name=f"{nearest.similarity:.3f}").first.click()
    expect(page.locator("h1")).to_have_text(f"violin and {nearest.item}: {nearest.similarity:.3f}")
    page.locator("a.share", has=page.get_by_text(share.context, exact=True)).press("Enter")
    line = panel(page, f"violin with {share.context}").locator(".quotes a").first
    marked = line.locator("mark").inner_text()
    line.click()
    expect(page.locator("h1")).to_have_text(share.id_a)
    expect(page.locator(".document mark")).to_have_text(marked)
    expect(page.locator(".document mark")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("a.share[aria-current]")).to_contain_text(f"{share.share:.3f}")
    page.go_back()
    page.go_back()
    expect(page.locator("h1")).to_have_text("violin")


def test_searching(page):
    settled(page, "/search?query=anna")
    page.get_by_label("Order").select_option("year:desc")
    expect(page.locator(".hit h3").first).to_have_text("d59")
    panel(page, "topic").get_by_role("link", name="pets").click()
    expect(page.locator(".hit h3").first).to_have_text("d57")
    page.get_by_role("link", name="Next").click()
    expect(panel(page, "Documents")).to_contain_text("11 to 20 of 20")
    page.locator(".hit summary").first.click()
    expect(page.locator(".hit .share")).to_contain_text("anna")
    with page.expect_download() as download:
        panel(page, "Documents").get_by_role("link", name="CSV").click()
    assert download.value.path().read_text().splitlines()[1].startswith("11,d27,")
    page.get_by_role("link", name="Similar documents").first.click()
    page.get_by_label("Ranker").select_option("lsi")
    expect(page).to_have_url(re.compile("rank=lsi.*like=d27"))
    settled(page)
    assert all(int(title[1:]) % 3 == 0 for title in page.locator(".hit h3").all_inner_texts())


def test_markup_stays_text(page):
    for address in ("/search?query=naps <img src=x>", "/lines?query=naps", "/document?id=markup&find=<script>(.*"):
        settled(page, address)
        expect(page.locator("main")).to_contain_text("<script>alert(2)</script>")
        expect(page.locator("main img, main script, main b")).to_have_count(0)
    settled(page, "/search?query=cat&sort=year:desc")
    panel(page, "topic").get_by_role("link", name="<b>").click()
    expect(page.locator(".hit")).to_have_count(1)


def test_highlights_count_characters(page):
    for address in ("/search?query=спит", "/lines?query=спит"):
        settled(page, address)
        expect(page.locator("mark")).to_have_text("спит")
        page.locator(".hit h3 a, .kwic").click()
        expect(page.locator(".document mark")).to_have_text("спит")


def test_right_to_left_lines_run_from_the_right(page):
    settled(page, "/lines?query=הגדול")
    before, match, after = (part.bounding_box()["x"] for part in page.locator(".kwic > *").all()[:3])
    assert before > match > after


def test_parsed_text_has_contexts_by_relation(page, serve, parsed):
    corpus = parsed(*["Anna/2/nsubj scored/0/root a/5/det late/5/amod goal/2/obj"] * 2)
    corpus.build_space("words", firth.Recipe(steps=[]))
    page.route("**/api/words/senses*", lambda route: route.fulfill(json=[]))  # It has too few uses for those.
    settled(page, f"{serve(corpus.store.folder).url}/word?item=goal")
    group = page.locator(".groups > div", has=page.get_by_role("heading", name="goal is the object of"))
    group.get_by_role("link").first.click()
    expect(page.locator(".kwic mark").first).to_have_text("scored a late goal")


def test_a_misspelling_offers_a_way_on(page):
    settled(page, "/word?item=violn")
    page.get_by_role("alert").get_by_role("link", name="violin", exact=True).click()
    expect(page.locator("h1")).to_have_text("violin")
    assert "404" in page.faults.pop()  # Browsers log each refusal.


def test_the_theme_follows_the_system_until_it_is_switched(page):
    page.emulate_media(color_scheme="dark")
    settled(page, "/search")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 23, 26)")
    page.get_by_role("button", name="light and dark").click()
    page.keyboard.press("/")
    expect(page.get_by_role("textbox")).to_be_focused()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 245, 241)")
