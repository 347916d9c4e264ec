import threading

from iml_tutor.course.reader import LessonReader
from tests.tui.driving import in_event_loop, learner_at


@in_event_loop
async def test_back_undoes_next_even_when_keys_come_fast():
    async with learner_at() as learner:
        await learner.open_page("importance", "Shuffle the temperature")
        await learner.press("right")
        place = learner.app.screen.page_view
        await learner.pilot.press(*["right"] * 12, *["left"] * 12)
        await learner.settle()
        page_view = learner.app.screen.page_view
        assert (page_view.page, page_view.frame) == (place.page, place.frame)
        assert place.frame == 1


@in_event_loop
async def test_enter_leads_down_to_a_data_row_and_escape_comes_back():
    async with learner_at() as learner:
        await learner.open_page("shapley", "The Shapley value of the temperature")
        before, kinds = learner.screen_text, []
        for keys in [(), (), ("tab",), (), ()]:
            await learner.press(*keys)
            kinds.append(learner.block_view.step.kind)
            await learner.press("enter")
        assert kinds == ["phi", "weighted", "delta", "v", "prediction"]
        assert "taken from 2011-09-07" in learner.screen_text
        await learner.press("escape", "escape")
        assert learner.block_view.step.kind == "v"
        await learner.press("escape", "escape", "escape")
        assert learner.screen_text == before


@in_event_loop
async def test_a_click_opens_the_number_under_the_mouse():
    async with learner_at() as learner:
        await learner.open_page("importance", "Shuffle the temperature")
        y, line = next((y, s) for y, s in enumerate(learner.screen_text.split("\n")) if "8294" in s)
        await learner.pilot.click(offset=(line.index("8294"), y))
        await learner.settle()
        assert "actual(2012-05-19) = 8294" in learner.screen_text


@in_event_loop
async def test_the_last_of_5120_contributions_is_reached_under_its_header():
    async with learner_at() as learner:
        await learner.open_page("shapley", "Every marginal contribution")
        await learner.press("end")
        assert learner.block_view.step.id.startswith("v(season,year,holiday")
        assert "●●●●●●●●●+" in learner.screen_text
        assert "without" in learner.screen_text


@in_event_loop
async def test_the_theme_key_changes_the_ink_with_the_paper():
    async with learner_at() as learner:
        await learner.press("enter")
        dark = next(iter(learner.block_view.render_line(0))).style
        await learner.press("t")
        light = next(iter(learner.block_view.render_line(0))).style
        assert sum(dark.color.triplet) > 500 > sum(dark.bgcolor.triplet)
        assert sum(light.color.triplet) < 300 < sum(light.bgcolor.triplet)


@in_event_loop
async def test_pages_are_made_off_the_ui_thread(monkeypatch):
    threads, page_view = set(), LessonReader.page_view
    monkeypatch.setattr(
        LessonReader, "page_view", lambda r: threads.add(threading.get_ident()) or page_view(r)
    )
    async with learner_at() as learner:
        await learner.press("enter", "right")
    assert threads
    assert threading.get_ident() not in threads
