#!/bin/sh
if [ "$PORT" -lt 1024 ]; then
	echo "port $PORT needs root" >&2
	exit 1
fi
echo "installed Apache on port $PORT"
