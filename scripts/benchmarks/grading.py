"""Grading a class."""

import csv
from pathlib import Path
from random import Random

from .bench import Bench, print_runs

EXERCISES = sorted(spec.parent for spec in Path(__file__).resolve().parents[2].glob("exercises/*/exercise.toml"))
STUDENTS = 500


def write_class(folder: Path) -> dict[tuple[str, str], bool]:
    """Each student hands in a solution, a wrong answer or the starter for each exercise. No two scripts are alike."""
    chance = Random(0)
    solved = {}
    for exercise in EXERCISES:
        solution = (exercise / "solution.sh").read_bytes()
        others = [path.read_bytes() for path in (exercise / "starter.sh", *sorted(exercise.glob("wrong/*.sh")))]
        for number in range(STUDENTS):
            student = f"student{number:03}"
            solved[student, exercise.name] = chance.random() < 0.6
            script = solution if solved[student, exercise.name] else chance.choice(others)
            work = folder / student / exercise.name / "job.sh"
            work.parent.mkdir(parents=True)
            work.write_bytes(script + f"# note: from {student}\n".encode())
    return solved


def marks_are_right(output: str, solved: dict[tuple[str, str], bool]) -> bool:
    gradebook = output.splitlines()[: STUDENTS + 1]  # a summary follows
    rows = {row["student"]: row for row in csv.DictReader(gradebook)}
    if len(rows) != STUDENTS or any(row["problems"] for row in rows.values()):
        return False
    best = {exercise.name: max(int(row[exercise.name]) for row in rows.values()) for exercise in EXERCISES}
    return all((int(rows[student][name]) == best[name]) == right for (student, name), right in solved.items())


def grade_class(bench: Bench) -> None:
    solved = write_class(bench.scratch / "class")
    name = f"{STUDENTS} students, {len(EXERCISES)} exercises"
    runs = bench.compare({name: [bench.program, "grade", "--all", bench.scratch / "class"]})
    print_runs(runs)
    bench.require("the marks are right", marks_are_right(runs[name].output.decode(), solved))
    bench.at_most("seconds", runs[name].wall, 5)
