# Two other packers, whose atlases the readers must unpack.
command -v npm >/dev/null || apt_install nodejs npm
export ATLAS_PEERS="$PWD/build/peers"
mkdir -p "$ATLAS_PEERS"
npm install --prefix "$ATLAS_PEERS" --no-audit --no-fund --no-package-lock --ignore-scripts free-tex-packer-core@0.3.9
.venv/bin/python -m pip install --quiet PyTexturePacker==1.2.1
