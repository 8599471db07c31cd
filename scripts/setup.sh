# shellcheck shell=bash
# Sourced by the run scripts and scripts/lint, with $root set. Makes .env/ and defines `build`.
# Linux only: the names of the software drivers' files are Linux's.

fail() {
  echo "forestlod: $*" >&2
  exit 1
}

[ "$(uname -sm)" = "Linux x86_64" ] ||
  fail "$(uname -sm) is not supported. Use Linux on x86-64; on Windows, WSL 2 provides it."

env_dir=${root:?}/.env

make_environment() {
  local tool
  tool=$(type -P micromamba mamba conda | head -n 1) || true
  [ -n "$tool" ] || fail "micromamba, mamba or conda must be on the PATH. Install one of them, then run this again."
  echo "Installing the compiler, libraries and software drivers into $env_dir" >&2
  rm -rf "$env_dir" "$root/build"
  "$tool" env create --yes --quiet --prefix "$env_dir" --file "$root/environment.yml" >&2 ||
    fail "$tool could not install environment.yml; its message is above."
  cp "$root/environment.yml" "$env_dir/installed.yml"
}

cmp -s "$root/environment.yml" "$env_dir/installed.yml" || make_environment

export CONDA_PREFIX=$env_dir
export PATH=$env_dir/bin:$PATH
export CCACHE_BASEDIR=$root
# Each of these adds to the system's drivers, so that a real GPU stays visible.
export VK_ADD_DRIVER_FILES=${VK_ADD_DRIVER_FILES:+$VK_ADD_DRIVER_FILES:}$env_dir/share/vulkan/icd.d/lvp_icd.x86_64.json
export VK_ADD_LAYER_PATH=$env_dir/share/vulkan/explicit_layer.d${VK_ADD_LAYER_PATH:+:$VK_ADD_LAYER_PATH}
export __EGL_VENDOR_LIBRARY_DIRS=${__EGL_VENDOR_LIBRARY_DIRS:-/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d}:$env_dir/share/glvnd/egl_vendor.d

# build TARGET...: silent when there is nothing to do. The lock lets parallel jobs share one checkout.
build() {
  mkdir -p "$root/build"
  (
    flock 9
    cd "$root" || exit
    [ -f build/build.ninja ] || cmake --preset release --log-level=WARNING >/dev/null || exit
    ninja -C build -j "$(nproc)" "$@" | sed -u '/^ninja: \(Entering\|no work\)/d; /Re-checking globbed/d; /Checking the version/d'
  ) 9>"$root/build/.lock" >&2 || fail "the build failed; its message is above."
}
