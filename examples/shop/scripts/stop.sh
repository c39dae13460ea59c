#!/bin/sh
set -eu
file=$HOME/$TOSCA_NODE/pid
[ ! -s "$file" ] || kill "$(cat "$file")" 2>/dev/null || true
rm -f "$file"
