"""Seeded job scripts for Sagehen, of about the size and make-up of real ones, and invented clusters."""

from pathlib import Path
from random import Random

# Each @ becomes a number.
PASSAGES = [
    "# Stage @: the input comes from the earlier run, so check that it has finished before you submit this.\n",
    "# To resume, set CHECKPOINT to a folder of run @ and submit again.\n# See the group's notes for the settings.\n",
    'echo "Job $SLURM_JOB_ID, stage @, started on $(hostname) at $(date)"\n',
    'DATA=/bigdata/lab/project@\nOUT="$DATA/results/$SLURM_JOB_ID"\nmkdir -p "$OUT"\ncd "$OUT" || exit 1\n',
    "export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK\nexport PYTHONPATH=$HOME/code@:$HOME/shared\n",
    "module purge\nmodule load miniconda3\nsource activate env@\n",
    "srun python train.py \\\n  --data $HOME/data@ \\\n  --epochs @ --batch-size 64 \\\n  --lr 0.01 > run@.log 2>&1\n",
    'for sample in inputs/set@/*.fq; do\n  name=$(basename "$sample" .fq)\n  align -o "$name.bam" "$sample"\ndone\n',
    'if [ ! -f "model@.pt" ]; then\n  echo "no model@.pt" >&2\n  exit 1\nfi\n',
    "grep -v '^#' table@.tsv | cut -f 2 | sort | uniq -c > counts@.txt\n",
    "cat > settings@.ini <<END\n[run]\nsteps = @\nthreads = $SLURM_CPUS_PER_TASK\nEND\n",
    'report@() {\n  local stage=$1\n  echo "$(date +%T) $stage" >> times.log\n}\nreport@ start\n',
    'case "${MODE:-fast}" in\n  fast) STEPS=@ ;;\n  *) STEPS=@00 ;;\nesac\n./simulate --steps "$STEPS"\n',
    "apptainer exec --nv images/tools@.sif python evaluate.py --split test\n",
]
CUDA_BUILD = "module load cuda/12.2.1\nnvcc -O3 -arch=sm_80 -o sim sim.cu\n./sim\n"
FAULTS = ["--mem=32", "--tiem=10", "--gres=gpu:a1000:1", "--cpus-per-task=300", "--output=$HOME/job.out"]


def job_script(random: Random, passages: int) -> str:
    uses_gpu = random.random() < 0.4
    options = [
        f"--job-name=study{random.randrange(10_000)}",
        f"--partition={'gpu' if uses_gpu else 'amd'}",
        f"--time={random.randrange(1, 48):02}:00:00",
        f"--cpus-per-task={random.choice([1, 4, 8, 16])}",
        f"--mem={random.choice([4, 16, 64])}G",
        "--output=%x-%j.out",
        *random.sample(["--nodes=1", "--ntasks=1", "--error=%x-%j.err", "--no-requeue"], 2),
    ]
    options += [f"--gres=gpu:{random.choice(['', 'a100:', 'l40s:'])}1"] if uses_gpu else []
    options += [random.choice(FAULTS)] if random.random() < 0.2 else []
    body = [random.choice(PASSAGES).replace("@", str(random.randrange(1, 100))) for _ in range(passages)]
    body += [CUDA_BUILD] if uses_gpu and random.random() < 0.3 else []
    return "#!/bin/bash\n" + "".join(f"#SBATCH {option}\n" for option in options) + "\n" + "\n".join(body)


def write_scripts(folder: Path, count: int) -> Path:
    random = Random(0)
    for number in range(count):
        path = folder / f"project{number // 50:03}" / f"job{number:05}.sh"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(job_script(random, min(round(random.lognormvariate(2.4, 0.9)) + 1, 400)))
    return folder


def cluster_profile(groups: int) -> str:
    """No two groups of 16 nodes are alike. Each is in amd or gpu, and in its lab's partition."""
    random = Random(0)
    text = 'format = 1\nname = "invented"\n[partition.amd]\ndefault = true\n[partition.gpu]\n'
    text += "".join(f'[partition.lab{number}]\nmax_time = "7-00:00:00"\n' for number in range(groups // 10))
    for number in range(groups):
        card = random.choice(["", "a100", "l40s"])
        kind = "gpu" if card else "amd"
        text += (
            f'[[nodes]]\nnames = "r{number}n[01-16]"\npartitions = ["{kind}", "lab{number // 10}"]\n'
            f'cpus = {random.choice([32, 64, 128])}\nmemory = {128_000 + number}\nfeatures = ["rack{number}"]\n'
        )
        text += f'gres = "gpu:{card}:{random.choice([2, 4, 8])}"\n' if card else ""
    return text
