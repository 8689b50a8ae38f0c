from support import ProgramTest

ON_SAGEHEN = ("advise", "--cluster", "sagehen")


class Advise(ProgramTest):
    def test_json_has_whole_lines(self):
        best = self.report(*ON_SAGEHEN, "--gpu-memory", "60G", status=0)["choices"][0]
        self.assertEqual((best["gpu"], best["count"], best["fit"]), ("a100", 1, "good"))
        self.assertIn("#SBATCH --gres=gpu:a100:1", best["directives"])

    def test_an_estimate_shows_its_sum(self):
        text = self.run_program(*ON_SAGEHEN, "--params", "7B", "--task", "lora", status=0).stdout
        self.assertRegex(text, r"(?s)weights.*adapters.*sum.*\n#SBATCH --gres=gpu:l40s:1\n")

    def test_a_need_that_nothing_holds(self):
        report = self.report(*ON_SAGEHEN, "--gpu-memory", "400G", status=1)
        self.assertEqual(report["choices"], [])
        self.assertIn("No request that sagehen allows", report["notes"][0])

    def test_wrong_arguments(self):
        for arguments in ([], ["--gpu-memory", "60"], ["--params", "7B"], ["--gpu-memory", "6G", "--busy", "x"]):
            self.assertEqual(self.run_program(*ON_SAGEHEN, *arguments, status=2).stdout, "")
