"""The workshop in lessons/, laid out as the Carpentries Workbench does it."""

import re
from pathlib import Path

from lesson_tools.challenges import GRADE_COMMAND
from lesson_tools.page import Div, read_front_matter, read_page, read_settings
from lesson_tools.page import Page as Source

from .model import ROOT, Link, Page, SiteError, chain, read, template

LESSONS = ROOT / "lessons"
SECTION = "Lessons"
EXTRAS = {"learners": "For learners", "instructors": "For instructors", "profiles": "For instructors"}
FOLDED = {"hint": "Hint", "solution": "Solution", "spoiler": "Details", "instructor": "Instructor note"}
HEADED = {"questions": "Questions", "objectives": "Objectives", "keypoints": "Key points"}
LABELS = {"callout": "Note", "prereq": "Before you start", "tab": ""}


def fences(div: Div) -> tuple[str, str]:
    """The HTML that opens and closes a div."""
    kind = div.kind
    if kind in FOLDED:
        return f'<details class="fold {kind}"><summary>{FOLDED[kind]}</summary>', "</details>"
    if kind in HEADED:
        anchor = ' id="key-points"' if kind == "keypoints" else ""
        return f'<div class="box {kind}"><h2{anchor} class="label">{HEADED[kind]}</h2>', "</div>"
    label = LABELS.get(kind, kind.capitalize())
    return f'<div class="box {kind}">' + (label and f'<p class="label">{label}</p>'), "</div>"


def exercise_mounts(source: Source) -> dict[int, str]:
    """The exercises' names, by the line that each goes before: its challenge's first hint or solution, or its end."""
    mounts = {}
    for challenge in (div for div in source.divs if div.kind == "challenge"):
        if command := GRADE_COMMAND.search("\n".join(source.between(challenge.start, challenge.end))):
            folds = [div.start for div in source.divs if div.kind in FOLDED and div.start > challenge.start]
            mounts[min([*folds, challenge.end])] = command[1]
    return mounts


def to_markdown(source: Source) -> str:
    """Plain Markdown, with HTML in place of the fences."""
    lines = dict(enumerate(source.lines, 1))
    for div in source.divs:
        lines[div.start], lines[div.end] = (f"\n{html}\n" for html in fences(div))
        for number in source.prose.keys() & range(div.start, div.end):
            lines[number] = re.sub(r"^## ", "### ", lines[number])  # a box's title starts no section
    for number, name in exercise_mounts(source).items():
        lines[number] = f"\n{template('exercise.html', name=name)}\n{lines[number]}"
    return "\n".join(list(lines.values())[read_front_matter(source) :])


def read_source(path: Path) -> Source:
    source = read_page(path)
    for problem in source.problems:
        raise SiteError(f"{path.relative_to(ROOT)}:{problem.line}: {problem.message}")
    return source


def lesson_page(source: Source) -> Page:
    title = source.front_matter.get("title", [source.path.stem])[0]
    return Page(f"/lessons/{source.path.stem}.html", title, SECTION, to_markdown(source), source=source.path)


def minutes(source: Source, activity: str) -> int:
    return int(source.front_matter.get(activity, ["0"])[0])


def exercise_links(episodes: list[Source]) -> str:
    """The progress widget takes each exercise's address from these."""
    return ", ".join(
        f'<a data-exercise="{name}" href="/lessons/{episode.path.stem}.html#exercise-{name}">{name}</a>'
        for episode in episodes
        for name in exercise_mounts(episode).values()
    )


def schedule(episodes: list[Source]) -> str:
    rows = ["| Start | Episode | Questions |", "|---|---|---|"]
    elapsed = 0
    for number, episode in enumerate(episodes, 1):
        boxes = [div for div in episode.divs if div.kind == "questions"]
        lines = [line for box in boxes for line in episode.between(box.start, box.end)]
        questions = " ".join(line.strip().removeprefix("- ") for line in lines).replace("|", r"\|")
        link = f"[{number}. {episode.front_matter['title'][0]}](episodes/{episode.path.name})"
        rows.append(f"| {clock(elapsed)} | {link} | {questions} |")
        elapsed += minutes(episode, "teaching") + minutes(episode, "exercises")
    rows.append(f"| {clock(elapsed)} | Finish | |")
    return template("schedule.md", rows="\n".join(rows), exercises=exercise_links(episodes))


def clock(elapsed: int) -> str:
    return f"{elapsed // 60}:{elapsed % 60:02}"


def front_page(title: str, episodes: list[Source]) -> Page:
    """The schedule takes the place of the page's own list of episodes."""
    page = lesson_page(read_source(LESSONS / "index.md"))
    page.title, page.above_title = title, "Workshop"
    page.markdown, found = re.subn(r"## Episodes\n\n(?:\|.*\n)+", lambda _: schedule(episodes), page.markdown)
    if not found:
        page.markdown += "\n\n" + schedule(episodes)
    return page


def episode_page(source: Source, number: int, count: int) -> Page:
    page = lesson_page(source)
    page.above_title = f"Episode {number} of {count}"
    teaching, exercises = minutes(source, "teaching"), minutes(source, "exercises")
    page.below_title = f'<p class="facts">{teaching} minutes of teaching, {exercises} of exercises</p>'
    return page


def lesson_pages() -> list[Page]:
    config = read_settings(read(LESSONS / "config.yaml").splitlines())
    sources = [read_source(LESSONS / "episodes" / name) for name in config["episodes"]]
    episodes = [episode_page(source, number, len(sources)) for number, source in enumerate(sources, 1)]
    pages = [front_page(config["title"][0], sources), *episodes]
    chain(pages)
    numbered = [Link(f"{number}. {page.title}", page.url) for number, page in enumerate(episodes, 1)]
    menu = {"Workshop": [Link("Summary and schedule", pages[0].url), *numbered]}
    for folder, heading in EXTRAS.items():
        for name in config.get(folder, []):
            pages.append(lesson_page(read_source(LESSONS / folder / name)))
            pages[-1].above_title = heading
            menu.setdefault(heading, []).append(pages[-1].link)
    for page in pages:
        page.menu = menu
    return pages
