#!/bin/sh
# Stands in for the real work, so that the example runs anywhere.
printf '%s\n' "$message"
