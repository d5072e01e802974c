from playwright.sync_api import expect

from jarvis_core.settings.loading import load_settings
from tests.support.browser import open_page, running_web, serious_findings
from tests.support.works import rss

NETS = "Insecticide-treated nets and child survival in the highlands"


def test_a_pick_shows_its_versions_and_what_it_cites_and_an_absence_is_explained(browser, shelf, literature):
    mine = literature.publish("Counting mosquitoes in huts", ago=400)
    shelf.request("add", mine.doi)
    shelf.set("journals", "2050-084X")
    shelf.set("biorxiv_categories", "cell biology")
    shelf.set("feeds", literature.host("/toc.xml", rss([{"title": "Lab news", "link": "https://lab.example/7"}])))
    shelf.set("muted", "gout")
    literature.publish(NETS, cites=[mine], preprint_doi=literature.post("An early title", server="biorxiv"))
    literature.publish("Diet and gout in sailors")
    shelf.digest(literature.today)
    with running_web(shelf) as link, open_page(browser, link, at="#/digest") as page:
        pick = page.get_by_role("article").filter(has_text=NETS)
        expect(pick.get_by_role("link", name="also from bioRxiv")).to_be_visible()
        expect(pick.get_by_role("link", name=mine.title).last).to_be_visible()
        expect(pick).to_contain_text("Cites 1 paper of yours")
        page.get_by_label("The paper that you expected").fill("diet and gout in sailors")
        page.get_by_role("button", name="Say why").click()
        expect(page.get_by_text("It has the muted term “gout”.")).to_be_visible()
        assert serious_findings(page) == []

        news = page.get_by_role("article").filter(has_text="Lab news")
        news.get_by_role("button", name="Add to library").click()
        expect(news.get_by_role("link", name="In your library")).to_be_visible()

        page.get_by_role("link", name="Search", exact=True).click()
        page.get_by_role("searchbox", name="Search").fill("mosquitoes, huts; nets")
        page.get_by_role("button", name="Follow this search").click()
        expect(page.get_by_text("Followed", exact=True)).to_be_visible()
    assert load_settings(shelf.home).digest.searches == ("mosquitoes, huts; nets",)
