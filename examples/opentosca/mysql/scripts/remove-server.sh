#!/bin/sh
rm -r "$CSAR/server"
