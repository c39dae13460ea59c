#!/bin/sh
set -eu
for file in program.py serving.py settings.json log pid port; do
  rm -f "$folder/$file"
done
[ ! -d "$folder" ] || rmdir "$folder"
rmdir "$(dirname "$folder")" 2>/dev/null || true
