#!/bin/sh
set -e
echo "mysql://$DBEndpoint/$DBName" >"$CSAR/www/database.txt"
echo "DatabaseURL=mysql://$DBEndpoint/$DBName"
