import shlex
import subprocess
import sys

from support import CLEAN, PROGRAM, REFUSED, ROOT, WARNED, ProgramTest


class CompareFindingsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for name, script in {"clean.sh": CLEAN, "warned.sh": WARNED, "refused.sh": REFUSED}.items():
            self.write(f"jobs/{name}", script)

    def program_without(self, rule):
        path = self.write(rule, f'#!/bin/sh\nshift\nexec {shlex.quote(str(PROGRAM))} lint --ignore {rule} "$@"\n')
        path.chmod(0o755)
        return path

    def compare(self, before, after):
        command = [sys.executable, ROOT / "scripts/compare-findings", before, after, "jobs"]
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)

    def test_changes_are_listed_by_rule(self):
        done = self.compare(self.program_without("memory-unit"), self.program_without("unknown-option"))
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("memory-unit: 1 added, 0 removed\n  + jobs/warned.sh:2: warning:", done.stdout)
        self.assertIn("unknown-option: 0 added, 1 removed\n  - jobs/refused.sh:2: error:", done.stdout)

    def test_one_program_does_not_differ_from_itself(self):
        done = self.compare(PROGRAM, PROGRAM)
        self.assertEqual((done.returncode, done.stdout), (0, "In all: 0 added, 0 removed\n"))

    def test_a_missing_program_is_named(self):
        done = self.compare("absent", PROGRAM)
        self.assertEqual(done.returncode, 2)
        self.assertIn("absent gave no report", done.stderr)
