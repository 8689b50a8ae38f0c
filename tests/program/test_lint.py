import json
import os
import subprocess

from support import CLEAN, PROGRAM, REFUSED, WARNED, ProgramTest


class Lint(ProgramTest):
    def test_exit_status_follows_fail_on(self):
        self.write("clean.sh", CLEAN)
        self.write("warned.sh", WARNED)
        self.write("refused.sh", REFUSED)
        self.run_program("clean.sh", "--fail-on", "note", status=0)
        self.run_program("warned.sh", status=1)
        self.run_program("--fail-on", "error", "warned.sh", status=0)
        self.run_program("lint", "--fail-on", "error", "refused.sh", status=1)
        self.run_program("--fail-on", "never", "refused.sh", status=0)

    def test_bad_usage_gets_one_line_and_status_2(self):
        self.write("job.sh", CLEAN)
        for option in ("--nonsense", "--format=yaml", "--fail-on=all", "--gpu-memory=60", "--cluster=sagehn"):
            done = self.run_program(option, "job.sh", status=2)
            self.assertEqual((done.stdout, done.stderr.count("\n")), ("", 1), option)
        self.assertIn("did you mean sagehen", done.stderr)

    def test_other_files_are_checked_after_one_that_cannot_be(self):
        self.write("elsewhere.sh", CLEAN + "# sbatchlint: cluster=nowhere\n")
        self.write("job.sh", WARNED)
        done = self.run_program("--format=json", "missing.sh", "elsewhere.sh", "job.sh", status=2)
        self.assertEqual([file["path"] for file in json.loads(done.stdout)["files"]], ["job.sh"])
        missing, unknown = done.stderr.splitlines()
        self.assertEqual(missing, "sbatchlint: cannot read missing.sh: No such file or directory")
        self.assertIn('elsewhere.sh:4: unknown cluster "nowhere"', unknown)

    def test_json_finding(self):
        (file,) = self.report("-", stdin=WARNED)["files"]
        (finding,) = file["findings"]
        self.assertEqual((file["path"], file["scheduler"], file["cluster"]), ("-", "slurm", None))
        expected = {"rule": "memory-unit", "severity": "warning", "outcome": "fails", "line": 2, "end_line": 2}
        expected |= {"column": 9, "end_column": 17}
        self.assertEqual({key: finding[key] for key in expected}, expected)
        self.assertEqual(finding["fix"]["edits"][0]["replacement"], "32G")

    def test_a_folder_gives_its_job_scripts_in_order(self):
        for name in ("b/run.gpu", "a b/café.sh", ".git/job.sh", "README.md"):
            self.write(f"jobs/{name}", WARNED)
        self.write("jobs/build.sh", "#!/bin/sh\nmake\n")
        os.symlink("..", self.folder / "jobs/loop")
        os.mkfifo(self.folder / "jobs/pipe.sbatch")
        paths = [file["path"] for file in self.report("jobs")["files"]]
        self.assertEqual(paths, ["jobs/a b/café.sh", "jobs/b/run.gpu"])

    def test_threads_keep_the_order(self):
        for number in range(700):
            self.write(f"jobs/{number}.sh", (CLEAN, WARNED, REFUSED)[number % 3])
        self.assertEqual(self.run_program("--jobs=4", "jobs").stdout, self.run_program("--jobs=1", "jobs").stdout)

    def test_the_flag_beats_the_comment_and_the_summary_says_what_was_not_checked(self):
        self.write("job.sh", "#!/bin/bash\n#SBATCH -p nowhere\n# sbatchlint: cluster=sagehen\nhostname\n")
        self.assertNotIn("--cluster", self.run_program("job.sh", status=1).stdout)
        self.assertIn("name a cluster with --cluster", self.run_program("--cluster=none", "job.sh", status=0).stdout)

    def test_bytes_that_are_not_text_reach_neither_json_nor_the_terminal(self):
        self.write("job.sh", b"#!/bin/bash\n#SBATCH --time=\x1b[2J\xe9\nhostname")
        self.assertEqual(len(self.rules_found("job.sh")), 1)
        self.assertNotIn("\x1b", self.run_program("job.sh").stdout)

    def test_a_full_disk_is_reported(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([PROGRAM, self.write("job.sh", WARNED)], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"cannot write the report", done.stderr)


class OtherCommands(ProgramTest):
    def test_show(self):
        self.write("job.sh", "#!/bin/bash\n#SBATCH -p gpu -t 1:30:00 --gres=gpu:2 --mem=4G\nnvcc -arch=sm_80 a.cu\n")
        (file,) = self.report("show", "--cluster=sagehen", "job.sh")["files"]
        expected = {"partition": "gpu", "job_name": "job.sh", "time_limit_minutes": 90, "mem_per_node_mb": 4096}
        expected |= {"gpus_per_node": 2, "mem_per_cpu_mb": None}
        self.assertEqual({key: file["request"][key] for key in expected}, expected)
        self.assertCountEqual(file["gpu_types"], ["a100", "l40s", "rtxpro6000"])
        (build,) = file["builds"]
        expected = {"line": 3, "toolkit": None, "sass": ["sm_80"], "ptx": ["compute_80"]}
        self.assertEqual({key: build[key] for key in expected}, expected)
        self.assertIn("1 hour 30 minutes", self.run_program("show", "job.sh", status=0).stdout)

    def test_show_lists_like_nodes_once(self):
        self.write("job.sh", "#!/bin/bash\n#SBATCH --partition=gpu\nhostname\n")
        self.assertEqual(self.run_program("show", "--cluster=sagehen", "job.sh").stdout.count("gpu: 128 CPUs"), 1)

    def test_rules_and_explain(self):
        self.assertIn("memory-unit", self.run_program("rules", status=0).stdout)
        self.assertIn("## Corrected", self.run_program("explain", "memory-unit", status=0).stdout)
        self.assertIn("did you mean memory-unit?", self.run_program("explain", "memory-units", status=2).stderr)

    def test_clusters_and_version(self):
        self.assertIn("sagehen", self.run_program("cluster", "list", status=0).stdout)
        self.assertIn("rtxpro6000", self.run_program("cluster", "show", "sagehen", status=0).stdout)
        self.assertRegex(self.run_program("--version", status=0).stdout, r"^sbatchlint \d+\.\d+\.\d+\n$")
