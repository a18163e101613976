#!/bin/sh
exec "$(dirname "$0")/xamine" uninstall
