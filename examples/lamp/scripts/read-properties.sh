#!/bin/sh
echo "read the properties of $ENDPOINT"
echo "REGION=one" >>"$TOSCA_OUTPUTS"
