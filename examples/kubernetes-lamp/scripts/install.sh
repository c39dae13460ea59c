#!/bin/sh
set -eu
mkdir -p /var/www/html
cp index.php /var/www/html/
printf '%s' "${TITLE:?}" >/var/www/html/title.txt
