#!/usr/bin/env bash
# stage.sh PREFIX builds the program and installs it under PREFIX, changing nothing else on the system.
set -euo pipefail
# shellcheck source=scripts/lib/environment.sh
. "$(dirname "$0")/../../../scripts/lib/environment.sh"

may_use_apt=false
# pre-commit keeps its clone for good, and a conda environment would take gigabytes of a home quota.
for folder in build node_modules; do
  [ -e "$root/$folder" ] || scratch+=("$root/$folder")
done
trap 'rm -rf ${scratch[@]+"${scratch[@]}"}' EXIT

# Each clone has another path, which ccache must overlook for those who use it.
export CCACHE_BASEDIR=$root
build_release run
cmake --install "$root/build" --strip --prefix "$1"
