#!/bin/sh
set -eu
mkdir -p "$HOME/$TOSCA_NODE/links"
cp programs/server.py "$HOME/$TOSCA_NODE"
cd "$HOME/$TOSCA_NODE"

# An operation runs again if the runner was killed in the middle of it.
if ! { [ -s pid ] && kill -0 "$(cat pid)"; } 2>/dev/null; then
  rm -f port
  nohup python3 server.py "${address:?}" "$TOSCA_NODE $TOSCA_INSTANCE" >log 2>&1 &
  echo $! >pid
fi
until [ -s port ]; do
  kill -0 "$(cat pid)" 2>/dev/null || { cat log; exit 1; }
  sleep 0.1
done
echo "url=http://$address:$(cat port)/" >>"$TOSCA_OUTPUTS"
