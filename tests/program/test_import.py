"""`cluster import`, `cluster check` and installed profiles."""

import json
import os
import tomllib

from support import ROOT, ProgramTest

DATA = ROOT / "tests/data/slurm"
CLUSTERS = ("campus", "mixed", "partitioned")
PROFILE = 'format = 1\nname = "x"\ntitle = "{}"\n'


def saved(cluster, *kinds):
    return [DATA / f"clusters/{cluster}.{kind}.txt" for kind in kinds]


class ImportTest(ProgramTest):
    def imported(self, *arguments, **options):
        return self.run_program("cluster", "import", *arguments, status=0, **options).stdout

    def refusal(self, *arguments):
        return self.run_program("cluster", "import", *arguments, status=2).stderr

    def errors(self, profile, scripts):
        files = self.report("--cluster", self.write("profile.toml", profile), *scripts)["files"]
        return [[found["rule"] for found in file["findings"] if found["severity"] == "error"] for file in files]

    def test_scontrol_output_gives_the_verdicts_of_slurm_conf(self):
        cases = [json.loads(line) for line in (DATA / "cases.jsonl").read_text().splitlines()]
        for cluster in CLUSTERS:
            scripts = [self.write(case["id"], case["script"]).name for case in cases if case["cluster"] == cluster]
            conf = DATA / f"clusters/{cluster}.conf"
            # Nodes and partitions do not show the cluster's own settings.
            lines = conf.read_text().splitlines()
            config = "".join(line.replace("=", " = ") + "\n" for line in lines if line.startswith(("Gres", "DefMem")))
            shown = saved(cluster, "nodes", "partitions")
            expected = self.errors(self.imported(conf, "--slurm-version", "26.05"), scripts)
            self.assertTrue(any(expected))
            self.assertEqual(self.errors(self.imported(*shown, "-", stdin=config), scripts), expected)
            # sinfo does not show MaxMemPerCPU, under which Slurm accepts a few jobs that would not otherwise fit.
            listed = [*saved(cluster, "sinfo"), "--slurm-version", "26.05"]
            for lacking in [shown] if "MaxMemPerCPU" in conf.read_text() else [shown, listed]:
                found = self.errors(self.imported(*lacking), scripts)
                self.assertEqual([name for name, a, b in zip(scripts, found, expected) if a and not b], [])

    def test_with_no_file_it_asks_scontrol(self):
        self.environment["PATH"] = str(self.folder)
        self.assertIn("scontrol is not on PATH", self.refusal())
        self.write("config", "Configuration data as of now\nClusterName = campus\nSLURM_VERSION = 24.05.1\n")
        for kind in ("nodes", "partitions"):
            self.write(kind, saved("campus", kind)[0].read_text())
        self.write("scontrol", '#!/bin/sh\nexec /bin/cat "$3"\n').chmod(0o755)
        profile = tomllib.loads(self.imported())
        self.assertEqual((profile["name"], profile["slurm_version"]), ("campus", "24.05"))
        self.write("scontrol", "#!/bin/sh\nexit 1\n")
        self.assertIn("`scontrol --all show config` failed", self.refusal())

    def test_includes(self):
        self.write("etc/slurm.conf", "ClusterName=c\nNodeName=DEFAULT CPUs=4\ninclude %c.d/*.conf\n")
        self.assertIn("etc/slurm.conf:3: cannot include c.d/*.conf", self.refusal("etc/slurm.conf"))
        self.write("etc/c.d/a.conf", "NodeName=n[1-2]\n")
        self.assertIn("cpus = 4", self.imported("etc/slurm.conf"))
        self.write("etc/c.d/b.conf", "Include b.conf\n")
        self.assertIn("b.conf:1: etc/c.d/b.conf includes itself", self.refusal("etc/slurm.conf"))

    def test_includes_that_never_end(self):
        (self.folder / "link.conf").symlink_to("slurm.conf")
        os.mkfifo(self.folder / "fifo")
        for path, reason in [
            ("./slurm.conf", "slurm.conf includes itself"),
            ("link.conf", "slurm.conf includes itself"),
            ("/dev/zero", "larger than 16 MiB"),
            ("fifo", "cannot include fifo"),
        ]:
            self.write("slurm.conf", f"NodeName=n1\nInclude {path}\n")
            self.assertIn(reason, self.refusal("slurm.conf"))

    def test_many_nodes_make_one_table(self):
        lines = "".join(f"NodeName=n{number} CPUs=4\n" for number in range(10_000))
        profile = tomllib.loads(self.imported("-", "--name", "big", stdin=lines))
        self.assertEqual((profile["name"], [nodes["names"] for nodes in profile["nodes"]]), ("big", ["n[0-9999]"]))

    def test_check_names_every_mistake(self):
        self.run_program("cluster", "check", "-", stdin=self.imported(DATA / "clusters/mixed.conf"), status=0)
        self.write("p.toml", PROFILE.format("") + 'titel = "x"\n[[required]]\noption = "--acount"\n')
        lines = self.run_program("cluster", "check", "p.toml", status=1).stdout.splitlines()
        self.assertEqual([line.split(" ")[0] for line in lines], ["p.toml:4:", "p.toml:6:"])
        self.assertIn("did you mean --account?", lines[1])
        self.run_program("cluster", "check", "absent.toml", status=2)

    def test_installed_profiles_come_before_built_in_ones(self):
        self.write("home/.config/sbatchlint/clusters/Sagehen.toml", PROFILE.format("My own site"))
        self.assertIn("My own site", self.run_program("cluster", "show", "sagehen").stdout)
        self.write("site/sagehen.toml", PROFILE.format("Ours"))
        self.environment["SBATCHLINT_CLUSTER_PATH"] = f"absent:{self.folder / 'site'}"
        listed = self.run_program("cluster", "list", status=0).stdout
        self.assertIn("Ours", listed)
        self.assertNotIn("My own site", listed)
