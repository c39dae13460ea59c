#!/bin/sh
set -e
: "${ENDPOINT:?}" "${DATABASE:?}" "${PASSWORD:?}"
echo "the application uses $DATABASE at $ENDPOINT"
echo "URL=mysql://$ENDPOINT/$DATABASE" >>"$TOSCA_OUTPUTS"
