#!/bin/sh
echo "$TEXT"
