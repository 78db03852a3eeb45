#!/bin/sh
# Installed as mapwise-cc, mapwise-c++ and mapwise-fc. A link of any name may lead here.
self=$(readlink -f -- "$0") || exit 2
exec "${self%/*}/mapwise" "${self##*/mapwise-}" "$@"
