#!/bin/sh
# Install chromium, firefox-esr or npm, which the tests need and pip cannot supply, unless it is already there.
set -eu
tool=$1

command -v "$tool" >/dev/null && exit 0
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$tool" fonts-liberation
elif [ "$tool" = chromium ]; then
  .venv/bin/playwright install chromium
elif [ "$tool" = firefox-esr ]; then
  command -v firefox >/dev/null || echo "Firefox is not installed, so its tests will be skipped." >&2
else
  echo "Please install Node.js 20 or later, with npm: the JavaScript checks need it." >&2
  exit 1
fi
