#!/bin/bash
# Usage: panels.sh PREFIX A,B,C... -- [clang flags]
set -eu
inputs=$(dirname "$0")
out=$1.panels types=
shift
while [[ $1 != -- ]]; do
  types+="X($1)"
  shift
done
shift

bash "$inputs/check.sh" "$out" "$inputs/panels.c" "$inputs/panels_driver.c" -DTYPES="$types" "$@"
