#!/bin/sh
echo "created a machine with $CORES cores at $ADDRESS"
echo "ADDRESS=$ADDRESS" >>"$TOSCA_OUTPUTS"
