"""Runs the built program, which CTest names in SBATCHLINT, in a scratch folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("SBATCHLINT", ROOT / "build/sbatchlint")).resolve()

CLEAN = "#!/bin/bash\n#SBATCH --time=10\nhostname\n"
WARNED = "#!/bin/bash\n#SBATCH --mem=32\nhostname\n"
REFUSED = "#!/bin/bash\n#SBATCH --tiem=10\nhostname\n"


def skip_unless(condition, what, reason):
    """unittest.skipUnless that also prints the line which scripts/test passes on."""
    if not condition:
        print(f"{what} is skipped: {reason}")
    return unittest.skipUnless(condition, reason)


class ProgramTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder / "home")}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run_program(self, *arguments, status=None, stdin="", cwd=None):
        done = subprocess.run(
            [PROGRAM, *arguments],
            cwd=cwd or self.folder,
            env=self.environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        self.assertIn(done.returncode, (0, 1) if status is None else (status,), done.stdout + done.stderr)
        return done

    def report(self, *arguments, **options):
        return json.loads(self.run_program(*arguments, "--format", "json", **options).stdout)

    def rules_found(self, *arguments, **options):
        files = self.report(*arguments, **options)["files"]
        return [finding["rule"] for file in files for finding in file["findings"]]
