#!/bin/sh
site=${DAs#*,}
cp "$CSAR${site%;}" "$CSAR/www/"
