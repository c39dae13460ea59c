#!/bin/sh
set -eu
cd "$folder"

# The program removes the file once its port is free.
if [ -s port ] && kill "$(cat pid)" 2>/dev/null; then
  while [ -e port ]; do sleep 0.1; done
fi
rm -f pid port
