#!/bin/sh
# Only add_target has a URL.
set -eu
link=$HOME/$TOSCA_NODE/links/$TARGET
if [ -n "${url-}" ]; then echo "$url" >"$link"; else rm -f "$link"; fi
