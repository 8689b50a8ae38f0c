"""Runs programs side by side, and keeps the score of the targets."""

import os
import statistics
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    status: int
    wall: float  # seconds
    cpu: float
    megabytes: float
    output: bytes


@dataclass
class Bench:
    program: Path
    tools: Path  # the folder in which the programs of tests/bench are built
    cluster: str
    scripts: Path  # a folder
    scratch: Path
    runs: int
    misses: list[str] = field(default_factory=list)

    def tool(self, name: str) -> Path:
        return self.tools / f"bench_{name}"

    def lint(self, *arguments: str | Path) -> Command:
        return [self.program, "--cluster", self.cluster, *arguments]

    def run(self, command: Command, environment: Mapping[str, str] = os.environ) -> Run:
        output = self.scratch / "output"
        done = subprocess.run([self.tool("measure"), output, *command], env=environment, stdout=subprocess.PIPE)
        if done.returncode != 0:
            sys.exit(f"cannot run {command[0]}")
        status, wall, cpu, kilobytes = done.stdout.split()
        return Run(int(status), float(wall), float(cpu), int(kilobytes) / 1000, output.read_bytes())

    def compare(self, commands: Mapping[str, Command], environment: Mapping[str, str] = os.environ) -> dict[str, Run]:
        """The median times and the most memory of each. They take turns, so that all meet the same load."""
        rounds = [{name: self.run(words, environment) for name, words in commands.items()} for _ in range(self.runs)]
        results = {}
        for name, command in commands.items():
            runs = [one[name] for one in rounds]
            if command[0] == self.program and any(run.status > 1 for run in runs):
                sys.exit(f"{name} could not run:\n{runs[0].output[-1000:].decode(errors='replace')}")
            wall, cpu = statistics.median(run.wall for run in runs), statistics.median(run.cpu for run in runs)
            results[name] = Run(runs[0].status, wall, cpu, max(run.megabytes for run in runs), runs[0].output)
        return results

    def require(self, what: str, holds: bool) -> None:
        print(f"  {'met ' if holds else 'MISS'}  {what}", flush=True)
        if not holds:
            self.misses.append(what)

    def at_least(self, what: str, value: float, target: float) -> None:
        self.require(f"{what}: {value:.2f} (at least {target:g})", value >= target)

    def at_most(self, what: str, value: float, target: float) -> None:
        self.require(f"{what}: {value:.2f} (at most {target:g})", value <= target)


def print_runs(runs: Mapping[str, Run]) -> None:
    print(f"  {'':40}{'wall ms':>10}{'CPU ms':>10}{'MB':>8}")
    for name, run in runs.items():
        print(f"  {name:40}{run.wall * 1000:10.2f}{run.cpu * 1000:10.2f}{run.megabytes:8.1f}")
