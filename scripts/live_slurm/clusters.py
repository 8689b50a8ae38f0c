"""Seeded, invented clusters."""

from dataclasses import dataclass
from random import Random


@dataclass
class NodeGroup:
    prefix: str
    count: int
    sockets: int
    cores_per_socket: int
    threads: int
    memory: int
    gpus: dict[str, int]  # by type; "" is untyped
    features: list[str]

    @property
    def cpus(self) -> int:
        return self.sockets * self.cores_per_socket * self.threads

    @property
    def hosts(self) -> str:
        return f"{self.prefix}[01-{self.count:02}]"

    def conf_line(self) -> str:
        gres = ",".join(":".join(filter(None, ["gpu", kind, str(count)])) for kind, count in self.gpus.items())
        return (
            f"NodeName={self.hosts} Sockets={self.sockets} CoresPerSocket={self.cores_per_socket}"
            f" ThreadsPerCore={self.threads} RealMemory={self.memory} Features={','.join(self.features)}"
        ) + (f" Gres={gres}" if gres else "")


@dataclass
class Partition:
    name: str
    groups: list[NodeGroup]
    settings: dict[str, int]  # times in minutes, sizes in megabytes

    def conf_line(self) -> str:
        settings = " ".join(f"{key}={value}" for key, value in self.settings.items())
        return f"PartitionName={self.name} Nodes={','.join(group.hosts for group in self.groups)} {settings}"


@dataclass
class Cluster:
    groups: list[NodeGroup]
    partitions: list[Partition]  # the first is the default
    settings: list[str]


def invent_group(random: Random, prefix: str, with_gpus: bool) -> NodeGroup:
    kinds = random.sample(["a100", "h100", "l40s", "v100", "a40"], random.choice([1, 1, 1, 1, 2])) if with_gpus else []
    gpus = {kind: random.choice([1, 2, 4, 4, 8]) for kind in kinds}
    if with_gpus and random.random() < 0.1:
        gpus = {"": 4}
    return NodeGroup(
        prefix=prefix,
        count=random.choice([1, 2, 2, 3, 4, 6, 10, 16]),
        sockets=random.choice([1, 2, 2, 2]),
        cores_per_socket=random.choice([12, 16, 20, 24, 32, 48, 64]),
        threads=random.choice([1, 1, 2]),
        memory=random.choice([128000, 191000, 256000, 384000, 515000, 1024000]),
        gpus=gpus,
        features=[random.choice(["amd", "intel"]), *random.sample(["ib", "nvlink", "ssd", "large"], 1), *kinds[:1]],
    )


def invent_partition(random: Random, name: str, groups: list[NodeGroup]) -> Partition:
    settings = {"MaxTime": random.choice([30, 240, 1440, 2880, 10080])} if random.random() < 0.9 else {}
    if random.random() < 0.5:
        settings["DefaultTime"] = random.choice([10, 30])
    if random.random() < 0.3:
        settings["MaxNodes"] = random.choice([1, 2, 4])
    if random.random() < 0.15 and settings.get("MaxNodes") != 1:
        settings["MinNodes"] = 2
    memory = [("DefMemPerCPU", 3000), ("MaxMemPerCPU", 6000), ("MaxMemPerNode", 120000), ("DefMemPerNode", 16000)]
    if random.random() < 0.5:
        settings.update([random.choice(memory)])
    return Partition(name, groups, settings)


def invent_cluster(seed: int) -> Cluster:
    random = Random(seed)
    groups = [invent_group(random, f"{letter}n", with_gpus=letter > "b") for letter in "abcdefg"]
    members = [groups[:2], groups[2:], *(random.sample(groups, random.randint(1, 3)) for _ in range(4))]
    names = ["batch", "gpu", "short", "long", "wide", "special"]
    settings = ["GresTypes=gpu", f"DefMemPerCPU={random.choice([1000, 2000, 4000])}"]
    return Cluster(groups, [invent_partition(random, *pair) for pair in zip(names, members)], settings)
