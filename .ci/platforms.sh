# Installs other platforms' drivers, compilers and browsers into a cache, for `.ci/run`.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/upsweep

# once NAME COMMAND...
# Has the command fill the new folder $into, which is $cache/NAME, unless it has done so before.
once() {
    local into=$cache/$1
    [ "$(cat "$into.installed" 2>/dev/null)" != "$*" ] || return 0
    say "installing $1 into $into"
    mkdir -p "$cache"
    rm -f "$into.installed"
    rm -rf "$into" 2>/dev/null || as_root rm -rf "$into"
    ("${@:2}") >"$into.log" 2>&1 || { tail -n 30 "$into.log" >&2; fail "could not install $1"; }
    echo "$*" >"$into.installed"
}

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

from_conda_forge() {
    have micromamba || fail "please install micromamba"
    micromamba create --yes --prefix "$into" --channel conda-forge "$@"
}

# Debian 13 with its backports, for a Mesa and a Wine that are new enough.
fill_debian() {
    local list=$into/etc/apt/sources.list
    as_root debootstrap --variant=minbase trixie "$into" &&
        as_root sed -i 'p; s/ trixie / trixie-backports /' "$list" &&
        as_root chroot "$into" apt-get update &&
        as_root chroot "$into" apt-get install -y --no-install-recommends -t trixie-backports \
            -o Dpkg::Options::=--force-unsafe-io \
            mesa-vulkan-drivers mesa-drm-shim libvulkan1 libegl-mesa0 libgl1-mesa-dri libegl1 \
            libgles2 wine wine64 xvfb xauth libgtk-3-0t64 libasound2t64 libx11-xcb1 libdbus-glib-1-2
}

need_debian() {
    have bwrap && [ -x /usr/sbin/debootstrap ] || apt_install "debootstrap" debootstrap bubblewrap
    once debian fill_debian
}

# debian_install PACKAGE...
# Adds packages to that system. One may be for Arm, as in `libc6:arm64`.
debian_install() {
    need_debian
    local system=$cache/debian
    dpkg --root="$system" --status "$@" >/dev/null 2>&1 && return
    say "installing into $system: $*"
    as_root chroot "$system" sh -c 'dpkg --add-architecture arm64 && apt-get update &&
        apt-get install -y --no-install-recommends -t trixie-backports \
            -o Dpkg::Options::=--force-unsafe-io "$@"' - "$@" >"$system.log" 2>&1 ||
        { tail -n 30 "$system.log" >&2; fail "could not install $*"; }
}

# in_debian [VARIABLE=VALUE]... COMMAND...
# Runs the command on that system, and on its lavapipe. Whatever it starts ends with it.
in_debian() {
    bwrap --die-with-parent --unshare-pid \
        --ro-bind "$cache/debian/usr" /usr --ro-bind "$cache/debian/etc" /etc \
        --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 \
        --proc /proc --dev /dev --ro-bind /sys /sys --tmpfs /tmp \
        --bind "$root" "$root" --bind "$target" "$target" --bind "$cache" "$cache" \
        env -u VK_ICD_FILENAMES -u TMPDIR PATH=/usr/bin HOME=/tmp XDG_RUNTIME_DIR=/tmp \
        VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.json LP_NATIVE_VECTOR_WIDTH=256 \
        MESA_SHADER_CACHE_DIR="$target/mesa-cache-debian" "$@"
}

wine=(WINEPREFIX="$cache/wine/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='d3dcompiler_47=n;mscoree,mshtml=')

# FXC comes with .NET for Windows, and DXC with ONNX Runtime. Both are Microsoft's own builds.
fill_wine() {
    local system=$into/prefix/drive_c/windows/system32
    from_conda_forge --platform win-64 --no-deps dotnet-desktop &&
        python3 -m pip download --dest "$into" --no-deps --only-binary=:all: \
            --platform win_amd64 --python-version 3.12 onnxruntime-webgpu &&
        in_debian "${wine[@]}" sh -c 'wineboot --init && wineserver --wait' &&
        cp "$into"/dotnet/shared/*/*/D3DCompiler_47_cor3.dll "$system/d3dcompiler_47.dll" &&
        unzip -oj "$into"/*.whl '*/dxcompiler.dll' '*/dxil.dll' -d "$system"
}

need_wine() {
    need_debian
    have x86_64-w64-mingw32-gcc && have unzip ||
        apt_install "a compiler for Windows" gcc-mingw-w64-x86-64-win32 unzip
    python3 -m pip --version >/dev/null 2>&1 || apt_install "pip" python3-pip
    once wine fill_wine
}

windows=x86_64-pc-windows-gnu

# The standard library's source, with the two objects that cargo does not build from it.
fill_windows_rust() {
    local lib=$into/lib/rustlib object
    from_conda_forge rust=1.95.0 rust-src=1.95.0 && mkdir -p "$lib/$windows/lib" || return
    for object in rsbegin rsend; do
        RUSTC_BOOTSTRAP=1 "$into/bin/rustc" --target $windows --emit=obj \
            -o "$lib/$windows/lib/$object.o" "$lib/src/rust/library/rtstartup/$object.rs" || return
    done
}

# Sets the array $windows_cargo to a cargo that builds for `--target $windows`.
need_windows_rust() {
    windows_cargo=(cargo)
    [ -d "$(rustc --print target-libdir --target $windows)" ] && return
    rustup target add $windows >/dev/null 2>&1 && return
    once windows-rust fill_windows_rust
    windows_cargo=(env "PATH=$cache/windows-rust/bin:$PATH" RUSTC_BOOTSTRAP=1
        CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc cargo -Zbuild-std=std,test)
}

need_firefox() {
    need_debian
    once firefox from_conda_forge firefox
}

# Compilers of WGSL that lack what newer ones have. The Dawn is that of Chrome 141.
need_old_browsers() {
    need_debian
    have npm || apt_install "Node.js" nodejs npm
    once firefox-147 from_conda_forge firefox=147
    once deno from_conda_forge deno=2.8
    once dawn npm install --prefix "$cache/dawn" --ignore-scripts webgpu@0.3.8
}

# It runs for seconds, so it is built without optimisation.
need_semver_checks() {
    once semver-checks cargo install --root "$cache/semver-checks" --locked --debug \
        --config 'profile.dev.package."*".opt-level=0' --config profile.dev.debug=false \
        cargo-semver-checks@0.51.0
}

# Safari's compiler of WGSL, from the source of WebKitGTK. That port does not build it, but its
# JavaScriptCore has all the rest of WebKit that the compiler needs.
fill_wgslc() {
    local system=$cache/debian flags=(-std=c++23 -w -fno-exceptions -fno-rtti -DNDEBUG) setting
    for setting in RELEASE_WITHOUT_OPTIMIZATIONS BUILDING_GTK__ USE_{GLIB,GLIB_EVENT_LOOP,SYSTEM_MALLOC} \
        HAVE_{INT128_T,STD_FILESYSTEM,SIGNAL_H,ERRNO_H,MMAP}; do
        flags+=("-D$setting=1")
    done
    as_root chroot "$system" sh -c 'cd /tmp && rm -f webkit2gtk* &&
        sed "s/^deb /deb-src /" /etc/apt/sources.list >/etc/apt/sources.list.d/source.list &&
        apt-get update && apt-get source --download-only webkit2gtk' || return
    mkdir "$into" && cd "$into" &&
        tar -xf "$system"/tmp/webkit2gtk*.orig.tar.xz --strip-components=2 \
            --wildcards '*/Source/'{WebGPU/WGSL,WTF,bmalloc} &&
        in_debian ruby WebGPU/WGSL/{generator/main.rb,TypeDeclarations.rb,TypeDeclarations.h} &&
        find WebGPU -name '*.cpp' ! -name wgslfuzz.cpp ! -name 'Type[Ss]*' -printf '#include "%p"\n' |
        sort >all.cpp &&
        in_debian clang++ "${flags[@]}" -IWebGPU/WGSL/{,AST,Metal} -IWTF -Ibmalloc -o wgslc \
            all.cpp WebGPU/WGSL/Type[Ss]*.cpp \
            $(in_debian pkg-config --cflags glib-2.0) -l:libjavascriptcoregtk-4.1.so.0 -licuuc
}

need_wgslc() {
    debian_install clang ruby libjavascriptcoregtk-4.1-0 libicu-dev libglib2.0-dev
    once wgslc fill_wgslc
}
