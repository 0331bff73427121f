#!/bin/sh
# Install a real Home Assistant for the tests, in an environment of its own, since it pins its
# libraries and needs a newer Python than this project does.
set -eu
cd "$(dirname "$0")/.."
folder=$PWD/.home-assistant
version=2026.2.3

[ "$(cat "$folder/installed" 2>/dev/null)" = "$version" ] && exit 0
rm -rf "$folder"

if python3.13 -c 'import sys; sys.exit(sys.version_info < (3, 13, 2))' 2>/dev/null; then
  python3.13 -m venv "$folder"
elif conda=$(command -v micromamba || command -v mamba || command -v conda); then
  "$conda" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge python=3.13 pip
elif command -v uv >/dev/null; then
  uv venv --quiet --seed --python '>=3.13.2,<3.14' "$folder"
else
  echo "Please install Python 3.13.2 or a later 3.13, micromamba or uv: Home Assistant needs one." >&2
  exit 1
fi

install() {
  "$folder/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
}
install "homeassistant==$version"
# Home Assistant would fetch its recorder's libraries on starting. Its own files pin them.
package=$("$folder/bin/python" -c 'import homeassistant; print(homeassistant.__path__[0])')
install --constraint "$package/package_constraints.txt" SQLAlchemy fnv-hash-fast psutil-home-assistant
echo "$version" >"$folder/installed"
