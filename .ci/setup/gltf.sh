# Khronos's glTF validator, which checks the meshes that we write.
command -v npm >/dev/null || apt_install nodejs npm
export GLTF_VALIDATOR="$PWD/build/gltf/node_modules/gltf-validator"
[ -d "$GLTF_VALIDATOR" ] ||
    npm install --silent --ignore-scripts --no-package-lock --prefix build/gltf gltf-validator@2.0.0-dev.3.10
