"""The page in headless Chromium. It may reach nothing but the test's own proxy."""

import json
import shlex
import shutil
import threading
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from werkzeug.serving import make_server

from purport.index.choices import Choices
from support.managed import load
from support.playground import MARKUP, PRODUCTS, TEXT, in_the_north
from support.relay import HANG_UP, Relay
from support.shop import in_process

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
NO_OTHER_HOST = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
HOSTILE = f"stool {MARKUP} '; $(id) `id` 🪑 under $9"
SPEECH = """window.SpeechRecognition = class {
  start() { this.onresult({results: [[{transcript: "desk under fifty dollars"}]]}); this.onend(); }
}"""


@contextmanager
def served(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/_purport/"
    server.shutdown()


@pytest.fixture(scope="module")
def url(proxy):
    with served(proxy.app) as url:
        yield url


@pytest.fixture(scope="module")
def context():
    expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", NO_OTHER_HOST])
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce")


@pytest.fixture
def page(context):
    faults = []
    with context.new_page() as page:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
        assert faults == []


@pytest.fixture
def visit(page, url, shop):
    return lambda **state: page.goto(f"{url}#{urlencode({'index': shop, **state})}")


def after(page):
    return page.locator(".after .open")


def test_a_first_visit_shows_a_before_and_after(page, visit):
    visit()
    expect(page.locator("#verdict")).to_contain_text("not what was asked for. With it: none.")
    expect(page.locator(".before .breach").first).to_be_visible()
    assert page.input_value("#text") == page.locator("#examples button").first.text_content()


def test_readings_are_underlined_and_removable_and_a_link_brings_it_all_back(page, visit):
    visit(q="lamp")
    page.fill("#text", f" 🪑 {TEXT}")
    expect(page.locator("#underlines mark[data-kind=price]")).to_have_text("under $200")
    expect(page.locator(".after [data-id=dear]")).to_have_count(0)
    page.get_by_label("Remove under $200").click()
    expect(page.locator(".after [data-id=dear]")).to_be_visible()
    page.reload()
    expect(page.locator(".after [data-id=dear]")).to_be_visible()
    page.go_back()
    expect(page.locator(".after [data-id=dear]")).to_have_count(0)


def test_the_keyboard_reaches_a_hits_explanation(page, visit):
    visit(q=TEXT)
    expect(after(page).first).to_be_visible()
    for key in ("/", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".finding")).to_contain_text("Number 2")
    page.click("#why-id")
    page.fill("#why-id", "dear")
    page.keyboard.press("Enter")
    expect(page.locator(".finding")).to_contain_text("Missing, because the shopper asked for “under $200”")
    page.keyboard.press("Escape")
    expect(page.locator("#why")).to_be_hidden()


def test_the_arrows_pass_no_row_and_a_thumb_keeps_the_focus(page, visit):
    visit(q="pine steel writing")
    expect(page.locator(".after .rows .open")).to_have_count(3)
    page.keyboard.press("/")
    for row in range(3):
        page.keyboard.press("ArrowDown")
        expect(after(page).nth(row)).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#chips")).to_contain_text("more like")
    expect(page.locator(".after").get_by_label("Thumbs up").last).to_be_focused()


def test_catalogue_text_and_queries_stay_text(page, visit, api):
    visit(q=HOSTILE, me=MARKUP)
    expect(after(page).first).to_contain_text(MARKUP)
    page.click("#open-requests")
    page.get_by_text("Copy as curl").first.click()
    words = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    assert (len(words), json.loads(words[-1])["query"]["multi_match"]["query"]) == (6, HOSTILE)
    page.keyboard.press("Escape")
    after(page).first.click()
    page.get_by_text("Pin it first").click()
    page.click("#publish")
    expect(page.locator("#rule-status")).to_have_text("Live")
    assert api.post("why", text=HOSTILE, id=list(PRODUCTS)[-1])["verdict"] == "Number 1, because a rule pins it."
    expect(page.locator("[onerror], [href^=javascript], [src^=javascript]")).to_have_count(0)
    assert page.title() == f"{HOSTILE} · purport"


def test_a_pasted_request_takes_the_search_boxs_text(page, visit):
    visit(q="lamp")
    page.click("#open-requests")
    page.fill("#pasted", "{")
    page.get_by_text("Use this request").click()
    expect(page.locator("#paste-fault")).to_contain_text("Paste a search")
    page.fill("#pasted", json.dumps(in_the_north()))
    page.get_by_text("Use this request").click()
    expect(page.locator("#text")).to_have_value(TEXT)
    page.keyboard.press("Escape")
    page.fill("#text", "desk over $100")
    expect(after(page)).to_have_text(["Oak desk", "Oak desk 200 under shelf"])


def test_a_rule_is_mended_previewed_merged_and_published(page, visit, api):
    visit(view="rules", q="desk")
    expect(page.locator("#rule-status")).to_have_text("Live")
    page.fill("#rule-text", "# mine")
    page.keyboard.type("\npn")
    expect(page.locator("#faults")).to_contain_text("Line 2")
    expect(page.locator("#publish")).to_be_disabled()
    page.fill("#rule-text", "pin: desk => lamp")
    expect(page.locator(".previewed li", has_text="Steel lamp")).to_contain_text("new")
    api.save("synonym: lamp, light")
    page.click("#publish")
    page.get_by_text("Take their changes").click()
    page.click("#publish")
    expect(page.locator("#rule-status")).to_have_text("Live")
    assert api.get("rules")["text"] == "pin: desk => lamp\nsynonym: lamp, light\n"


def test_examples_steer_the_search_and_the_map(page, visit):
    visit(q="desk")
    page.locator(".after [data-id=cheap]").get_by_label("More like this").dispatch_event("click")
    expect(page.locator("#chips")).to_have_text("more likeOak desk")
    page.reload()
    expect(page.locator("#chips")).to_have_text("more likeOak desk")
    page.locator("[data-id=dear]").get_by_label("Thumbs down").dispatch_event("click")
    expect(page.locator("[data-id=dear]")).to_have_count(0)
    page.click("[data-view=map]")
    page.get_by_label("Small oak writing desk").dispatch_event("click")
    expect(page.locator("aside .open").first).to_have_text("Small oak writing desk")


def test_dictation_types_into_the_box(page, visit):
    page.add_init_script(SPEECH)
    visit(q="lamp")
    page.click("#dictate")
    expect(page.locator(".chip[data-kind=price]")).to_contain_text("under $50")


def test_every_view_fits_a_phone(page, visit):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    visit(q=HOSTILE)
    for view in ("search", "map", "rules", "queries", "fields"):
        page.click(f"[data-view={view}]")
        expect(page.locator(f"#{view}")).to_have_attribute("aria-busy", "false")
        expect(page.locator(f"#{view}")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view


def test_the_page_asks_for_the_token(page, cluster_url, shop):
    with in_process(cluster_url, admin_token="sésame") as guarded, served(guarded.app) as url:
        assert page.goto(f"{url.rstrip('/')}#index={shop}&q=lamp").status == 401
        page.get_by_role("button", name="Sign in").click()
        page.keyboard.type("sésame\n")
        expect(after(page)).to_have_text(["Steel lamp"])
        assert "same" not in page.url


def test_the_page_recovers_by_itself_once_the_cluster_answers(page, cluster_url, shop):
    with Relay(cluster_url) as relay, in_process(relay.url) as proxy, served(proxy.app) as url:
        relay.fault = lambda seen: HANG_UP
        page.goto(f"{url}#index={shop}&q=lamp")
        expect(page.locator("#trouble")).to_contain_text("The cluster does not answer")
        relay.reset()
        expect(after(page)).to_have_text(["Steel lamp"])
        expect(page.locator("#trouble")).to_be_empty()


@pytest.fixture
def loaded(client, proxy, index_name, tmp_path):
    def load_rows(rows):
        load(client, index_name, tmp_path, rows, Choices())
        proxy.gateway.catalogues.refresh()
        return index_name

    return load_rows


def test_an_uploaded_picture_finds_its_product(page, visit, loaded, tmp_path):
    drawn = pytest.importorskip("support.pictures")
    pictures = {"rose": drawn.rose(drawn.RED, drawn.WHITE), "shirt": drawn.model(drawn.NAVY), "sign": drawn.label("A1")}
    for name, picture in pictures.items():
        picture.save(tmp_path / f"{name}.png")
    visit(index=loaded([{"id": name, "title": "Poster", "image": f"{name}.png"} for name in pictures]), q="poster")
    expect(page.locator(".after img.photo")).to_have_count(3)
    page.set_input_files("#picture", {"name": "notes.png", "mimeType": "image/png", "buffer": b"no picture"})
    expect(page.locator("#toast")).to_contain_text("not a picture")
    for name in ("shirt", "rose"):
        page.set_input_files("#picture", tmp_path / f"{name}.png")
        expect(page.locator(".after .card").first).to_have_attribute("data-id", name)
        expect(page.get_by_alt_text("your picture")).to_be_visible()
    page.locator("[data-id=sign]").get_by_label("More like this").dispatch_event("click")
    page.get_by_label("Compare by text").click()
    expect(page.locator("#chips")).to_contain_text("compared bytext")


def test_an_answer_and_related_names_are_shown_as_text(page, visit, loaded):
    escaped = MARKUP.replace("<", "&lt;")
    rows = [
        {"id": "k", "title": "Copper kettle", "brand": "Brewell", "description": f"{escaped} The kettle weighs 2 kg."},
        {"id": "s", "title": "Steel kettle", "brand": "Brewell", "description": "It whistles."},
        *({"id": name, "title": f"{name} lamp", "brand": "Glowco"} for name in ("Oak", "Pine", "Glass", "Paper")),
    ]
    visit(index=loaded(rows), q="how much does the copper kettle weigh?")
    expect(page.locator(".answer mark")).to_have_text("2 kg")
    page.fill("#text", "kettle")
    expect(page.locator(".answer")).to_have_count(0)
    page.click("#related")
    page.locator(".related").get_by_text("Brewell").click()
    expect(page.locator("#text")).to_have_value("Brewell")
    expect(page.locator("[onerror]")).to_have_count(0)
