"""Compares the program with the verdicts that two real Slurm releases gave on the recorded scripts."""

import json

from support import ROOT, ProgramTest

DATA = ROOT / "tests/data/slurm"
RECORDED_SETTINGS = "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nEnforcePartLimits=ALL\n"
REQUEST_FIELDS = ("partition", "job_name", "time_limit_minutes", "cpus_per_task", "mem_per_node_mb", "mem_per_cpu_mb")
RELEASES = ("22.05", "26.05")


def is_refused(report):
    return any(finding["outcome"] == "rejected" for finding in report["findings"])


def has_refusal_error(report):
    return any(finding["outcome"] == "rejected" and finding["severity"] == "error" for finding in report["findings"])


class RecordedSlurmTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.cases = [json.loads(line) for line in (DATA / "cases.jsonl").read_bytes().splitlines()]
        for case in self.cases:
            self.write(f"{case['id']}/job.sh", case["script"])

    def reports(self, command, release):
        """Each case with its report, on the profile imported from its cluster's slurm.conf."""
        for cluster in sorted({case["cluster"] for case in self.cases}):
            conf = self.write("slurm.conf", RECORDED_SETTINGS + (DATA / f"clusters/{cluster}.conf").read_text())
            version = ["--slurm-version", release] if release else []
            profile = self.write("profile.toml", self.run_program("cluster", "import", conf, *version).stdout)
            cases = {f"{case['id']}/job.sh": case for case in self.cases if case["cluster"] == cluster}
            files = self.report(command, "--cluster", profile, *cases)["files"]
            self.assertEqual(len(files), len(cases))
            yield from ((cases[file["path"]], file) for file in files)

    def test_verdicts_agree_and_no_accepted_job_is_refused(self):
        for release in RELEASES:
            with self.subTest(release):
                refused = {case["id"] for case, report in self.reports("lint", release) if is_refused(report)}
                really = {case["id"] for case in self.cases if case["versions"][release] == "reject"}
                self.assertEqual(refused - really, set())
                self.assertLessEqual(len(really - refused), 0.005 * len(self.cases), sorted(really - refused))

    def test_with_no_release_only_what_both_refuse_is_an_error(self):
        refused = [case for case, report in self.reports("lint", None) if has_refusal_error(report)]
        self.assertTrue(refused)
        self.assertEqual([case["id"] for case in refused if "accept" in case["versions"].values()], [])

    def test_requests_read_back_alike(self):
        accepted = [(case, report) for case, report in self.reports("show", RELEASES[-1]) if case["request"]]
        unlike = [
            case["id"]
            for case, report in accepted
            if any(report["request"][field] != case["request"][field] for field in REQUEST_FIELDS)
        ]
        self.assertLessEqual(len(unlike), 0.02 * len(accepted), unlike)
