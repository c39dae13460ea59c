#!/bin/sh
# It stands in for installing Apache.
mkdir -p "$CSAR/www"
echo "Listen $Port" >"$CSAR/ports.conf"
