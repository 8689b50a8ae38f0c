"""A PEP 517 build backend that packs the compiled program. Login nodes have old Pythons, so it keeps to 3.7."""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import os
import re
import stat
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]


def project_field(pattern: str) -> str:
    found = re.search(rf"^project\([^)]*?{pattern}", (ROOT / "CMakeLists.txt").read_text("utf-8"), re.MULTILINE)
    if not found:
        sys.exit(f"The project() call in CMakeLists.txt has nothing that matches {pattern}")
    return found.group(1)


NAME = project_field(r"(\w+)")
VERSION = project_field(r"VERSION ([\d.]+)")
SUMMARY = project_field(r'DESCRIPTION "([^"]+)"')
RELEASE = f"{NAME}-{VERSION}"
DIST_INFO = f"{RELEASE}.dist-info"
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
METADATA = f"Metadata-Version: 2.1\nName: {NAME}\nVersion: {VERSION}\nSummary: {SUMMARY}\nLicense: MIT\n".encode()
WHEEL = f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()


def stage(prefix: Path) -> None:
    # pip hides the installed Python packages through these, which breaks a conda, cmake or ninja written in Python.
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONNOUSERSITE")}
    done = subprocess.run(["bash", str(HERE / "stage.sh"), str(prefix)], env=environment, stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(done.returncode)  # The script has said why, and a traceback would bury that.


def wheel_members(prefix: Path) -> dict[str, bytes]:
    members = {}
    for path in sorted(filter(Path.is_file, prefix.rglob("*"))):
        place = f"scripts/{path.name}" if path.parent == prefix / "bin" else f"data/{path.relative_to(prefix)}"
        members[f"{RELEASE}.data/{place}"] = path.read_bytes()
    return {**members, f"{DIST_INFO}/METADATA": METADATA, f"{DIST_INFO}/WHEEL": WHEEL}


def record_of(members: dict[str, bytes]) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, content in members.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([f"{DIST_INFO}/RECORD", "", ""])
    return text.getvalue().encode()


def pack(prefix: Path, folder: Path) -> Path:
    """Writes a wheel of what `cmake --install` put under the prefix."""
    members = wheel_members(prefix)
    members[f"{DIST_INFO}/RECORD"] = record_of(members)
    path = folder / f"{RELEASE}-{TAG}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in members.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if ".data/scripts/" in name else 0o644)) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    """Without this, pip would build the program just to learn its version."""
    folder = Path(metadata_directory, DIST_INFO)
    folder.mkdir()
    (folder / "METADATA").write_bytes(METADATA)
    (folder / "WHEEL").write_bytes(WHEEL)
    return DIST_INFO


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    with tempfile.TemporaryDirectory() as prefix:
        stage(Path(prefix))
        return pack(Path(prefix), Path(wheel_directory)).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1]
    path = Path(sdist_directory, f"{RELEASE}.tar.gz")
    with tarfile.open(path, "w:gz", format=tarfile.PAX_FORMAT) as archive:
        for name in tracked:
            archive.add(ROOT / name, f"{RELEASE}/{name}")
        entry = tarfile.TarInfo(f"{RELEASE}/PKG-INFO")
        entry.size = len(METADATA)
        archive.addfile(entry, io.BytesIO(METADATA))
    return path.name
