#!/bin/sh
set -eu
mkdir -p "$folder"
chmod 700 "$folder"
cp "$program" "$folder/program.py"
cp programs/serving.py "$folder"
