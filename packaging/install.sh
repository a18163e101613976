#!/bin/sh
# Installs or upgrades Xamine for this user. Options: --aliases, --no-path
exec "$(dirname "$0")/xamine" install "$@"
