"""Seeded requests that lie near a cluster's limits, on both sides."""

from random import Random

from .clusters import Cluster, NodeGroup, Partition


def near(random: Random, limit: int) -> int:
    """Usually within the limit, often exactly on it, and sometimes just over."""
    choices = [1, limit // 4, limit // 2, random.randint(1, max(limit, 1)), limit, limit + 1, limit * 2]
    return max(1, random.choices(choices, weights=[3, 3, 3, 3, 4, 1, 0.4])[0])


def gpu_options(random: Random, group: NodeGroup, nodes: int, tasks_per_node: int) -> tuple[list[str], int]:
    """The options, and how many GPUs a node they mean."""
    kind, available = random.choice(list(group.gpus.items()) or [("", 2)])
    count = near(random, available)
    prefix = f"{kind}:" if kind and random.random() < 0.5 else ""
    forms: list[list[str]] = [
        [f"--gres=gpu:{prefix}{count}"],
        [f"--gpus-per-node={prefix}{count}"],
        [f"--gpus={prefix}{count * nodes}"],
        [f"--gpus-per-task={prefix}{max(1, count // tasks_per_node)}"],
        [f"--gpus-per-socket={prefix}{max(1, count // group.sockets)}", f"--sockets-per-node={group.sockets}"],
        [f"--gpus={prefix}{count * nodes}", f"--ntasks-per-gpu={random.choice([1, 2, 4])}"],
    ]
    return random.choices(forms, weights=[10, 4, 5, 4, 0.5, 1])[0], count


def memory_options(random: Random, group: NodeGroup, partition: Partition, cpus: int, gpus: int) -> list[str]:
    memory = random.choice([group.memory, partition.settings.get("MaxMemPerNode", group.memory)])
    forms: list[list[str]] = [
        [],
        [f"--mem={near(random, memory - 500) + 500}M"],
        [f"--mem={near(random, memory // 1024)}G"],
        [f"--mem-per-cpu={max(100, near(random, memory // cpus))}M"],
        [f"--mem-per-gpu={max(500, near(random, memory // max(gpus, 1)))}M"],
        ["--mem=0"],
    ]
    return random.choices(forms, weights=[6, 3, 3, 5, 2 if gpus else 0, 1])[0]


def node_choice_options(random: Random, cluster: Cluster, group: NodeGroup) -> list[str]:
    own, other = random.choice(group.features), random.choice(random.choice(cluster.groups).features)
    some_hosts = f"{group.prefix}[01-{random.randint(1, group.count):02}]"
    forms: list[list[str]] = [
        [],
        [f"--constraint={own}"],
        [f"--constraint={own}&{other}"],
        [f"--constraint={own}|{other}"],
        [f"--constraint=[{own}|{other}]"],
        [f"--nodelist={group.prefix}01"],
        [f"--nodelist={some_hosts}"],
        [f"--exclude={some_hosts}"],
    ]
    return random.choices(forms, weights=[24, 5, 2, 2, 0.3, 1, 0.5, 1.5])[0]


def component(random: Random, cluster: Cluster) -> list[str]:
    partition = random.choice(cluster.partitions)
    group = random.choice(partition.groups)
    options = []

    def sometimes(chance: float, option: str) -> bool:
        taken = random.random() < chance
        if taken:
            options.append(option)
        return taken

    if not sometimes(0.08, f"--partition={partition.name},{random.choice(cluster.partitions).name}"):
        sometimes(0.5 if partition is cluster.partitions[0] else 1, f"--partition={partition.name}")
    sometimes(0.7, f"--time={near(random, partition.settings.get('MaxTime', 20000))}")

    nodes = 1 if random.random() < 0.55 else near(random, partition.settings.get("MaxNodes", group.count))
    if not sometimes(0.65, f"--nodes={nodes}"):
        sometimes(0.15, f"--nodes={nodes}-{nodes + random.randint(1, 3)}")
    tasks_per_node = random.choice([1, 1, 2, 4, near(random, group.cpus)])
    by_node = sometimes(0.4, f"--ntasks-per-node={tasks_per_node}")
    if not sometimes(0.2 if by_node else 0.6, f"--ntasks={tasks_per_node * nodes}") and not by_node:
        tasks_per_node = 1

    gpus = 0
    if random.random() < (0.8 if group.gpus else 0.04):
        asked, gpus = gpu_options(random, group, nodes, tasks_per_node)
        options += asked
    cpus_per_task = near(random, group.cpus // tasks_per_node)
    if (gpus and sometimes(0.15, f"--cpus-per-gpu={near(random, group.cpus // gpus)}")) or not sometimes(
        0.75, f"--cpus-per-task={cpus_per_task}"
    ):
        cpus_per_task = 1
    options += memory_options(random, group, partition, cpus_per_task * tasks_per_node, gpus)
    options += node_choice_options(random, cluster, group)
    sometimes(0.06, "--exclusive")
    sometimes(0.06, random.choice(["--hint=nomultithread", "--threads-per-core=1"]))
    random.shuffle(options)
    return options


def invent_script(random: Random, cluster: Cluster) -> str:
    options = component(random, cluster)
    if random.random() < 0.02:
        options += ["hetjob", *component(random, cluster)]
    elif random.random() < 0.05:
        options.append(f"--array=0-{near(random, 1000)}%5")
    return "#!/bin/bash\n" + "".join(f"#SBATCH {option}\n" for option in options) + "srun ./program\n"
