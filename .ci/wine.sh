#!/usr/bin/env bash
# Runs a Windows build under Wine:  .ci/wine.sh wug.exe run study
# It needs Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32.
set -euo pipefail
shim=$(dirname "$0")/wine.c
# A prefix is made once, so each version of the shim gets its own.
export WINEPREFIX=${XDG_CACHE_HOME:-$HOME/.cache}/wug-ci/wine-$(cksum <"$shim" | tr ' ' -)
export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8

library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [[ ! -e $library ]]; then
	mkdir -p "$WINEPREFIX"
	wineboot --init >/dev/null 2>&1
	wineserver --wait
	[[ -e $library ]] || x86_64-w64-mingw32-gcc -shared -Wl,--image-base,0x180000000 -o "$library" "$shim" -ladvapi32 -lntdll
fi
# Wine's services start with the first program and hold its output open, so that
# program is this one. They then stay until Wine has been idle for 30 seconds.
if wineserver --persistent=30 2>/dev/null; then
	wineboot >/dev/null 2>&1
fi
exec wine "$@"
