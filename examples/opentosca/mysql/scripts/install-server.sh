#!/bin/sh
# It stands in for installing MySQL.
mkdir -p "$CSAR/server"
echo "port=$DBMSPort" >"$CSAR/server/my.cnf"
