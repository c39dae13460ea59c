#!/bin/sh
# A real shop would start its server here.
echo "$NAME starts, and talks to $UPSTREAM"
