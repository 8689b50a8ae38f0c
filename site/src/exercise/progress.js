import { badge, button, element, failure, fill, statusLine } from "../common/dom.js";
import { liveView } from "../common/requests.js";
import { downloadWork } from "./download.js";
import { grade, loadCourse } from "./grading.js";
import { loadWork, onWorkChangedElsewhere } from "./work.js";

/** Grades the saved script afresh, so that the state is that of the download. @param {import("./grading.js").Exercise} exercise */
async function stateOf(exercise) {
  const { script } = loadWork(exercise.name);
  if (script === null || script === exercise.starter) return { exercise, done: false, mark: badge("to do", "muted") };
  const { done, score, maxScore } = await grade(exercise, script);
  return { exercise, done, mark: done ? badge("done", "good") : badge(`${score}/${maxScore}`, "warning") };
}

/** @param {HTMLElement} host whose links with `data-exercise` say where each exercise is */
export async function mount(host) {
  const course = await loadCourse();
  const links = new Map([...host.querySelectorAll("a")].map((link) => [link.dataset.exercise, link.href]));
  const status = statusLine();
  const bar = element("progress", { max: String(course.exercises.length), "aria-label": "Exercises done" });
  const list = element("ol", { class: "progress-list" });

  /** @param {Awaited<ReturnType<typeof stateOf>>} state */
  function item({ exercise: { name, title }, mark }) {
    const href = links.get(name);
    return element("li", { "data-exercise": name }, mark, href ? element("a", { href }, title) : title);
  }
  const live = liveView(
    () => Promise.all(course.exercises.map(stateOf)),
    (states) => {
      bar.value = states.filter(({ done }) => done).length;
      fill(status, element("strong", {}, `${bar.value} of ${states.length} exercises done`));
      fill(list, ...states.map(item));
    },
    (error) => fill(status, failure(error)),
  );
  await live.now();
  onWorkChangedElsewhere(live.afterPause);
  fill(
    host,
    status,
    bar,
    list,
    button("Download all my work", () => downloadWork(course), { class: "primary" }),
    element(
      "p",
      { class: "detail" },
      "Your work is kept in this browser only. The zip holds the folder that ",
      element("code", {}, "sbatchlint grade"),
      " reads.",
    ),
  );
}
