#!/bin/sh
set -eu
cd "$folder"

# An operation runs again if the runner was killed in the middle of it.
if ! { [ -s port ] && kill -0 "$(cat pid)"; } 2>/dev/null; then
  rm -f port
  nohup python3 -B program.py "$listen" "$wanted_port" >log 2>&1 &
  echo $! >pid
fi

# The program writes its port once it listens.
until [ -s port ]; do
  kill -0 "$(cat pid)" 2>/dev/null || { cat log; exit 1; }
  sleep 0.1
done
echo "listening on port $(cat port)"
echo "port=$(cat port)" >>"$TOSCA_OUTPUTS"
