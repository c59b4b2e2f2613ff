#!/usr/bin/env bash
# Installs the lab from wheels alone, at one end of the versions that it supports, and runs tests
# that between them reach every dependency. Start it with `make test-versions`.
set -euo pipefail
cd "$(dirname "$0")/.."

NEWEST=3.15
TESTS=(
  tests/classroom/test_invitation.py
  tests/data/test_binary_tables.py
  tests/data/test_reading.py
  tests/engine/test_backprop.py
  tests/experiments/test_command.py
  tests/exports/test_foreign_weights.py
  tests/exports/test_weights.py
  tests/live/test_frames.py
  tests/packaging/test_options.py
  tests/releases
  tests/store/test_deleting.py
  tests/store/test_store.py
  tests/teaching/test_lessons_served.py
  tests/web/test_runs.py
)

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
wheels=(--quiet --only-binary :all:)
pinned=(--constraint requirements-dev.txt)
lab=(--editable '.[postgres]')

newest() {
  local python=python$NEWEST
  # A version manager may put the name on PATH with nothing behind it.
  if ! "$python" -c '' 2>/dev/null; then
    if ! command -v micromamba >/dev/null; then
      echo "This test needs $python on PATH, or micromamba to fetch it with." >&2
      exit 1
    fi
    micromamba create --quiet --yes --prefix "$folder/python" \
      --override-channels --channel conda-forge "python=$NEWEST"
    python=$folder/python/bin/python
  fi
  "$python" -m venv "$folder/env"
  # Unlike uv, pip refuses a package that says it is not for so new a Python.
  "$folder/env/bin/pip" install --no-compile "${wheels[@]}" "${pinned[@]}" "${lab[@]}" httpx pytest
}

lowest() {
  local install=(.venv/bin/uv pip install --python "$folder/env" "${wheels[@]}")
  .venv/bin/python -m venv --without-pip "$folder/env"
  "${install[@]}" --resolution lowest-direct "${lab[@]}"
  "${install[@]}" "${pinned[@]}" httpx pytest
}

case ${1-} in
  newest | lowest) "$1" ;;
  *) echo "usage: $0 newest|lowest" >&2 && exit 2 ;;
esac
echo "The $1 versions, on $("$folder/env/bin/python" --version):"
"$folder/env/bin/pytest" --quiet -k "not two-workers and not nginx" "${TESTS[@]}"
