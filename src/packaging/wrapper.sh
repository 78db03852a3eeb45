#!/bin/sh
# Installed as mapwise-cc and mapwise-c++. A link of any name may lead here.
self=$(readlink -f -- "$0") || exit 2
exec "${self%/*}/mapwise" "${self##*/mapwise-}" "$@"
