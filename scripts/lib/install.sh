# Installs what the scripts need, where it is missing. Progress goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

say() { echo "upsweep: $*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }
exists() { compgen -G "$1" >/dev/null; }

# apt_install WHAT PACKAGE...
apt_install() {
    local what=$1 as_root=(env)
    shift
    have apt-get || fail "please install $what (Debian calls it: $*)"
    if [ "$(id -u)" != 0 ]; then
        have sudo || fail "please install $what as root: apt-get install $*"
        as_root=(sudo env)
    fi
    say "installing $what: apt-get install $*"
    # One unreachable source fails the update, though the packages may still be there.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "$@" >&2 ||
        fail "could not install $what"
}

need_rust() {
    have cargo || PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    have cargo || fail "please install Rust: https://rustup.rs"
    [ "$(uname)" != Linux ] || have cc || apt_install "a linker" gcc libc6-dev
}

# The manifest of lavapipe, Mesa's software Vulkan driver. Fails if it is not installed.
lavapipe() {
    compgen -G "/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json" ||
        compgen -G /usr/share/vulkan/icd.d/lvp_icd.json
}

has_vulkan_loader() {
    grep -q 'libvulkan\.so\.1' <(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null)
}

has_gpu_with_driver() {
    { exists '/dev/dri/renderD*' || exists '/dev/nvidia[0-9]*' || exists /dev/dxg; } &&
        { exists '/usr/share/vulkan/icd.d/*.json' || exists '/etc/vulkan/icd.d/*.json'; }
}

need_lavapipe() {
    has_vulkan_loader && lavapipe >/dev/null ||
        apt_install "Mesa's software Vulkan driver" mesa-vulkan-drivers libvulkan1
}

# macOS and Windows always have an adapter.
need_adapter() {
    [ "$(uname)" = Linux ] || return 0
    # Without it, Mesa complains on standard error.
    export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
    if [ -n "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}" ] || has_gpu_with_driver; then
        # Systems without apt may keep the loader where ldconfig does not look.
        has_vulkan_loader || ! have apt-get || apt_install "the Vulkan loader" libvulkan1
    else
        lavapipe >/dev/null || say "found no GPU with a Vulkan driver, so the work will run on the CPU"
        need_lavapipe
    fi
}

# Sets $chromium to the browser's program, unless $CHROMIUM names one.
need_chromium() {
    for chromium in ${CHROMIUM:+"$CHROMIUM"} chromium chromium-browser google-chrome; do
        have "$chromium" && return
    done
    apt_install "Chromium" chromium
    chromium=chromium
    have chromium || fail "please install Chromium or Chrome, and name its program in CHROMIUM"
}

# Sets $dawn to the folder of Dawn's library for Node, from the npm package `webgpu`.
need_dawn() {
    local version=0.6.2 prefix
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/upsweep/dawn-$version
    have node && have npm || apt_install "Node.js" nodejs npm
    dawn=$prefix/node_modules/webgpu/dist/$(node --print \
        'process.platform + "-" + (process.platform == "darwin" ? "universal" : process.arch)')
    [ -e "$dawn/dawn.node" ] && return
    say "installing Dawn from npm into $prefix"
    npm install --prefix "$prefix" --ignore-scripts "webgpu@$version" >&2
    [ -e "$dawn/dawn.node" ] || fail "the npm package webgpu has no build of Dawn for this machine"
}

# Sets the array $oldest_rust to a prefix that runs a command with the oldest Rust that Cargo.toml
# allows, which has clippy and the wasm target.
need_oldest_rust() {
    local version prefix
    version=$(sed -n 's/^rust-version = "\(.*\)"$/\1.0/p' "$root/Cargo.toml")
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/upsweep/rust-$version
    oldest_rust=(env "PATH=$prefix/bin:$PATH")
    [ -e "$prefix/installed" ] && return
    if have micromamba; then
        say "installing Rust $version from conda-forge into $prefix"
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge \
            "rust=$version" "rust-std-wasm32-unknown-unknown=$version" >&2
        touch "$prefix/installed"
    elif have rustup; then
        say "getting Rust $version through rustup"
        rustup --quiet toolchain install "$version" --no-self-update --profile minimal \
            --component clippy --target wasm32-unknown-unknown >&2
        oldest_rust=(rustup run "$version")
    else
        fail "please install rustup or micromamba, to get Rust $version with the target wasm32-unknown-unknown"
    fi
}

# Sets the array $wasm_rust to a prefix that runs a command with a Rust that has the wasm target.
need_wasm_rust() {
    wasm_rust=(env)
    [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] && return
    say "installing Rust's wasm target"
    rustup target add wasm32-unknown-unknown >/dev/null 2>&1 && return
    need_oldest_rust
    wasm_rust=("${oldest_rust[@]}")
}

# Builds the browser's checks into $page, and the program that serves them into $runner.
build_page() {
    local target=${CARGO_TARGET_DIR:-$root/target}
    page=$target/wasm32-unknown-unknown/debug/browser_page.wasm runner=$target/debug/browser-runner
    need_wasm_rust
    "${wasm_rust[@]}" cargo build --package browser-page --target wasm32-unknown-unknown
    cargo build --package browser-runner
}
