#!/bin/bash
# Usage: differential.sh PREFIX SEED [generator flags] -- [clang flags]
set -eu
inputs=$(dirname "$0")
out=$1.$2
generator=(--seed "$2")
shift 2
while [[ $1 != -- ]]; do
  generator+=("$1")
  shift
done
shift

/usr/bin/python3 "$inputs/generate.py" "${generator[@]}" >"$out.c"
bash "$inputs/check.sh" "$out" "$out.c" "$inputs/driver.c" "$@"
