"""The shell function in docs/editors.md, with a mock sbatch that prints what it is given."""

import re
import shutil
import subprocess

from support import CLEAN, PROGRAM, REFUSED, ROOT, WARNED, ProgramTest

FUNCTION = re.search(r"```bash\n(sbatch\(\).*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)[1]
SHELLS = [shell for shell in ("bash", "zsh") if shutil.which(shell)]


class SbatchFunction(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("bin/sbatch", "#!/bin/sh\nprintf '<%s>' \"$@\"\ncat\n").chmod(0o755)
        (self.folder / "bin/sbatchlint").symlink_to(PROGRAM)
        self.environment["PATH"] = f"{self.folder}/bin:{self.environment['PATH']}"
        for name, text in [("good.sh", CLEAN), ("bad job.sh", REFUSED), ("warned.sh", WARNED)]:
            self.write(name, text)

    def check(self, arguments, submitted, said="", stdin=""):
        for shell in SHELLS:
            with self.subTest(shell=shell, arguments=arguments):
                done = subprocess.run(
                    [shell, "-euc", FUNCTION + 'sbatch "$@"', shell, *arguments],
                    cwd=self.folder,
                    env=self.environment,
                    input=stdin,
                    capture_output=True,
                    encoding="utf-8",
                    timeout=300,
                )
                given = "".join(f"<{word}>" for word in arguments or [""]) + stdin
                self.assertEqual((done.returncode, done.stdout), (0, given) if submitted else (1, ""), done.stderr)
                self.assertIn(said, done.stderr) if said else self.assertEqual(done.stderr, "")

    def test_only_an_error_stops_the_job(self):
        self.check(["good.sh"], True, stdin="not for the linter\n")
        self.check(["warned.sh"], True, "warning")
        self.check(["bad job.sh"], False, "--tiem")
        self.check(["missing.sh"], True)
        self.check(["--help"], True)

    def test_options_before_the_script_and_arguments_after_it(self):
        self.check(["-J", "bad job.sh", "--comment", "it's #1", "--parsable", "good.sh", "--time=soon"], True)
        self.check(["-N1", ":", "-N", "2", "--", "good.sh"], True)
        self.check(["--comment", "é", "-J", "", "good.sh"], True)
        self.check(["--mem=32G", "warned.sh"], True)
        for options in (["-t", "soon"], ["--time", "soon"], ["--time=soon", "--pars"], ["-Qt", "soon", "-W"]):
            self.check([*options, "good.sh"], False, "soon")

    def test_wrap(self):
        self.check(["-t", "10", "--wrap", "echo 'a b'"], True, stdin="not for the linter\n")
        self.check(["--wrap=hostname", "-t", "soon"], False, "soon")

    def test_standard_input(self):
        self.check([], True, stdin=CLEAN + "\n\n")
        self.check(["-N", "1"], False, "--tiem", stdin=REFUSED)
