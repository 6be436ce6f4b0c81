# Sourced by the project's commands. Each function does nothing when its work is already done.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build-release

build_packages=(clang cmake g++ libboost-context-dev libcli11-dev libdw-dev libfmt-dev libhwy-dev
                libstb-dev ninja-build nlohmann-json3-dev)
test_packages=(libgtest-dev libmpfr-dev make python3-venv)

# Elsewhere than on Debian and its kin, CMake says what is missing.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Puts the Python tools first on PATH.
use_python_tools() {
  local venv=$root/.venv wanted=$root/scripts/requirements.txt
  if ! cmp -s "$wanted" "$venv/requirements.txt"; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install -q --disable-pip-version-check -r "$wanted"
    cp "$wanted" "$venv/requirements.txt"
  fi
  PATH=$venv/bin:$PATH
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  cmake -S "$root" -B "$1" -G Ninja --log-level=WARNING \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 "${@:2}"
}

# compile FOLDER [NINJA_OPTION...]
compile() {
  ninja -C "$1" -j "$(nproc)" "${@:2}"
}

# Builds $build/bin/ascsim, printing nothing if it is up to date.
build_product() {
  install_packages "${build_packages[@]}"
  [[ -f $build/build.ninja ]] || configure "$build" -DASCSIM_TESTS=OFF
  [[ -x $build/bin/ascsim ]] || echo "Building ascsim, which takes a few minutes the first time."
  local log=$build/product.log
  compile "$build" ascsim ascsim_cli >"$log" || { cat "$log"; return 1; }
}
