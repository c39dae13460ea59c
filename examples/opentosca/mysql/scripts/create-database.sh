#!/bin/sh
set -e
# DAs is NAME,PATH; for each deployment artifact, with paths that start in the folder CSAR.
schema=${DAs#*,}
cp "$CSAR${schema%;}" "$CSAR/server/$DBName.sql"
echo "DBEndpoint=$VMIP:$DBMSPort"
