#!/bin/sh
printf '%s' "$WORD"
