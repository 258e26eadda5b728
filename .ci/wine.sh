# Source this with $scratch set. It makes a Windows under Wine there, for the real Windows builds of Python and wheels.
export WINEPREFIX=$scratch/wine WINEDEBUG=-all LANG=C.UTF-8 PYTHONSAFEPATH=1
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=;ucrtbase=n,b' # numpy needs Python's own ucrtbase
if [ ! -d "$WINEPREFIX" ]; then
    wine wineboot -i 2>/dev/null
    wine winecfg -v win10 2>/dev/null
    x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" .ci/prng.c -ladvapi32
fi
