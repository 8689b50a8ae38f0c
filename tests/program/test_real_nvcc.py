"""Asks the installed nvcc about generated command lines, and requires the same verdicts and images."""

import os
import random
import re
import shlex
import shutil
import subprocess
import unittest

from support import ProgramTest

NVCC = shutil.which("nvcc")
SEED = int(os.environ.get("SBATCHLINT_SEED", "1"))
COUNT = int(os.environ.get("SBATCHLINT_NVCC_CASES", "60"))
NUMBERS = ["75", "80", "80", "86", "89", "90", "90a", "52", "70", "85", "100", "100f", "120"]


def random_flags(chance):
    arch = chance.choice(NUMBERS)
    code = chance.choice([arch, arch, chance.choice(NUMBERS)])
    return chance.choice(
        [
            [f"-arch=sm_{arch}"],
            ["--gpu-architecture", f"compute_{arch}"],
            [f"-arch=compute_{arch}", f"-code=sm_{code}"],
            ["-gencode", f"arch=compute_{arch},code=sm_{code}"],
            [f"-gencode=arch=compute_{arch},code=[sm_{code},compute_{arch}]"],
            chance.choice(
                [[], ["-arch=all-major"], [f"-arch=sm{arch}"], ["-gencode", f"arch=sm_{arch},code=sm_{code}"]]
            ),
        ]
    )


def planned_images(plan, kind):
    """The targets of one kind, elf or ptx, that a dry run hands to fatbinary."""
    older = {"elf": "sm", "ptx": "compute"}[kind]
    return set(re.findall(rf"(?:kind={kind},sm=|profile={older}_)(\d+)", plan))


def numbers_in(names):
    return {re.search(r"\d+", name)[0] for name in names}


@unittest.skipUnless(NVCC, "nvcc is not installed")
class RealNvccTest(ProgramTest):
    def nvcc(self, *arguments):
        return subprocess.run(
            [NVCC, *arguments], cwd=self.folder, env=self.environment, capture_output=True, text=True, timeout=120
        )

    def test_verdicts_and_images_agree(self):
        self.write("app.cu", "__global__ void kernel() {}\n")
        if self.nvcc("--dryrun", "-c", "app.cu").returncode != 0:
            self.skipTest("the installed nvcc cannot plan a build; it may lack a host compiler")
        release = re.search(r"release (\d+\.\d+)", self.nvcc("--version").stdout)[1]
        chance = random.Random(SEED)
        cases = {}
        for index in range(COUNT):
            flags = [flag for _ in range(chance.randint(1, 2)) for flag in random_flags(chance)] + ["-c", "app.cu"]
            self.write(
                f"{index}.sh", f"#!/bin/bash\n#SBATCH -t 10\nmodule load cuda/{release}\nnvcc {shlex.join(flags)}\n"
            )
            cases[f"{index}.sh"] = flags
        linted = {file["path"]: file["findings"] for file in self.report("--cluster", "none", *cases)["files"]}
        shown = {file["path"]: file["builds"] for file in self.report("show", "--cluster", "none", *cases)["files"]}
        for path, flags in cases.items():
            with self.subTest(flags=shlex.join(flags)):
                real = self.nvcc("--dryrun", *flags)
                refused = any(finding["severity"] == "error" for finding in linted[path])
                self.assertEqual(refused, real.returncode != 0, real.stderr[-300:])
                build = shown[path][0]
                if not refused and build["sass"] is not None:
                    self.assertEqual(numbers_in(build["sass"]), planned_images(real.stderr, "elf"))
                    self.assertEqual(numbers_in(build["ptx"]), planned_images(real.stderr, "ptx"))
