#!/bin/sh
# Bazel keeps a worker only for a tool that is a file of the build.
exec wavec "$@"
