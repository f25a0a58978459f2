# A toolchain file for 64-bit Windows 10 and later.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# Debian's compiler links the old msvcrt.dll. Visual Studio and conda-forge use the Universal C Runtime, and memory,
# files and errno can only be shared within one runtime. Its mathematics come first, being faster than mingw's.
add_compile_definitions(_UCRT __USE_MINGW_ANSI_STDIO=0)
# GCC would check the formats of these by the old runtime's rules, which lack %zu.
set(CMAKE_C_FLAGS_INIT "-fno-builtin-printf -fno-builtin-fprintf -fno-builtin-snprintf")
set(CMAKE_C_STANDARD_LIBRARIES "-nodefaultlibs -Wl,--start-group -lmingw32 -lucrt -lmingwex -lgcc -lgcc_eh \
-lkernel32 -luser32 -lshell32 -ladvapi32 -Wl,--end-group" CACHE STRING "")
# Linux gives a thread 8 MiB of stack, and Windows what the program asks for.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--stack,8388608)
